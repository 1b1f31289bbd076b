! A Fortran program whose sweeps run in a Heddle kernel. A sine wave shrinks by a known factor in each.
!
!     gfortran -c heddle.f90 jacobi.f90 && hdcc -O2 kernels.c heddle.o jacobi.o -lgfortran -o jacobi && ./jacobi
program jacobi
  use, intrinsic :: iso_c_binding
  use heddle
  implicit none

  interface
    subroutine relax(to, from, nx, ny) bind(c)
      import
      real(c_double), target :: to(*), from(*)
      integer(c_int), value :: nx, ny
    end subroutine
  end interface

  integer, parameter :: nx = 40, ny = 25, sweeps = 20
  real(c_double), parameter :: pi = acos(-1.0_c_double), kx = pi / (nx + 1), ky = 2 * pi / (ny + 1)
  real(c_double), pointer, contiguous :: u(:, :), spare(:, :)
  real(c_double) :: wave(0:nx + 1, 0:ny + 1), errors(0:nx + 1, 0:ny + 1)
  integer :: i, j, sweep

  do concurrent (j = 0:ny + 1, i = 0:nx + 1)
    wave(i, j) = sin(kx * i) * sin(ky * j)
  end do
  call hd_allocate(u, [0, 0], [nx + 1, ny + 1])
  call hd_allocate(spare, [0, 0], [nx + 1, ny + 1])
  u = wave
  spare = 0

  ! The arrays are declared contiguous, so Fortran passes them without a copy.
  do sweep = 1, sweeps, 2
    call relax(spare, u, nx, ny)
    call relax(u, spare, nx, ny)
  end do
  call hd_wait()

  errors = abs(u - wave * ((cos(kx) + cos(ky)) / 2)**sweeps)
  call hd_deallocate(u)
  call hd_deallocate(spare)
  print '(a, i0, a, es8.1)', 'After ', sweeps, ' sweeps the largest error is', maxval(errors)
  if (.not. all(errors < 1e-13_c_double)) error stop 'WRONG'
end program
