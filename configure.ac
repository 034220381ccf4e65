AC_PREREQ([2.69])
AC_INIT([evsim], [0.1.0])
dnl Writes files.am, which Automake reads next.
m4_syscmd([sh tools/dev/files.sh])dnl
AC_CONFIG_SRCDIR([src/base/alloc.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_MKDIR_P
EV_GENERATORS
EV_LTO

AC_SEARCH_LIBS([fmod], [m])
AC_SEARCH_LIBS([pthread_create], [pthread])
AC_CHECK_HEADER([xxhash.h], [],
    [AC_MSG_ERROR([xxHash is missing: install libxxhash-dev, xxhash-devel or xxhash])])
AC_CHECK_HEADER([utf8proc.h], [],
    [AC_MSG_ERROR([utf8proc is missing: install libutf8proc-dev, utf8proc-devel or utf8proc])])
AC_SEARCH_LIBS([utf8proc_iterate], [utf8proc], [], [AC_MSG_ERROR([cannot link with utf8proc])])
EV_QUICKJS
EV_CHECK

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test "$have_quickjs" = no],
    [AC_MSG_NOTICE([QuickJS was not found or not wanted: this evsim will run .evl files only])])
