! Arrays that both Fortran and Heddle's kernels can reach. Fortran may touch them only after hd_wait.
module heddle
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: hd_allocate, hd_deallocate, hd_wait

  interface
    type(c_ptr) function hd_malloc_unified(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function

    subroutine hd_free(memory) bind(c)
      import
      type(c_ptr), value :: memory
    end subroutine

    integer(c_int) function wait_for_queue() bind(c, name='hd_wait')
      import
    end function
  end interface

contains

  ! Allocates array(lower(1):upper(1), lower(2):upper(2)), which must not be empty.
  subroutine hd_allocate(array, lower, upper)
    real(c_double), pointer, contiguous, intent(out) :: array(:, :)
    integer, intent(in) :: lower(2), upper(2)
    real(c_double), pointer, contiguous :: elements(:)
    integer(c_size_t) :: count
    type(c_ptr) :: memory

    if (any(upper < lower)) error stop 'hd_allocate: the array is empty'
    count = product(int(upper, c_size_t) - lower + 1)
    memory = hd_malloc_unified(count * c_sizeof(0.0_c_double))
    if (.not. c_associated(memory)) error stop 'hd_allocate: out of memory'
    call c_f_pointer(memory, elements, [count])
    array(lower(1):upper(1), lower(2):upper(2)) => elements
  end subroutine

  subroutine hd_deallocate(array)
    real(c_double), pointer, contiguous, intent(inout) :: array(:, :)
    call hd_free(c_loc(array))
    nullify (array)
  end subroutine

  subroutine hd_wait()
    if (wait_for_queue() /= 0) error stop 'hd_wait: a kernel failed'
  end subroutine
end module
