AC_INIT([project], [1])
AC_PROG_CC
AC_CHECK_HEADER([heddle.h], [], [AC_MSG_ERROR([heddle.h is missing])], [/* alone */])
AC_CHECK_FUNC([hd_wait], [], [AC_MSG_ERROR([the runtime is missing])])
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([a missing function was found])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
