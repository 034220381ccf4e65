# The checks that configure.ac calls.

# flex and bison. A tarball holds their output, so only a checkout needs them. AC_PROG_YACC
# would choose `bison -y`, which refuses the grammar's directives.
AC_DEFUN([EV_GENERATORS], [
    AC_CHECK_PROGS([LEX], [flex], [false])
    AC_CHECK_PROGS([BISON], [bison], [false])
    AC_SUBST([LEX_OUTPUT_ROOT], [lex.yy])
    AC_SUBST([YACC], ["$BISON -o y.tab.c"])
    AS_IF([test ! -f "$srcdir/grammar/parser.c" && { test "$LEX" = false || test "$BISON" = false; }],
        [AC_MSG_ERROR([a checkout needs flex and bison; a tarball does not])])
])

# Link-time optimisation, if the compiler, the archiver and the linker can do it together.
AC_DEFUN([EV_LTO], [
    AC_ARG_ENABLE([lto], [AS_HELP_STRING([--disable-lto], [do not optimise at link time])])
    LTO_FLAGS=
    AS_IF([test "$enable_lto" != no], [
        AC_MSG_CHECKING([for link-time optimisation])
        echo 'int answer(void) { return 0; }' >conftest1.c
        echo 'int answer(void); int main(void) { return answer(); }' >conftest2.c
        for flag in -flto=auto -flto; do
            rm -f conftest.a
            AS_IF([{ $CC $CFLAGS -Werror $flag -c conftest1.c &&
                     $AR $ARFLAGS conftest.a conftest1.o && $RANLIB conftest.a &&
                     $CC $CFLAGS $LDFLAGS $flag -o conftest conftest2.c conftest.a
                   } >&AS_MESSAGE_LOG_FD 2>&1], [LTO_FLAGS=$flag; break])
        done
        rm -f conftest conftest.a conftest1.* conftest2.*
        AC_MSG_RESULT([${LTO_FLAGS:-no}])
    ])
    AC_SUBST([LTO_FLAGS])
])

# QuickJS, which is optional. It ships as PREFIX/include/quickjs/quickjs.h and a static
# library in a folder of its own. The last prefix tried is where ./dev installs it. Only the
# release that src/guest/quickjs/state/layout.h describes will do: the library must name it and, unless
# this is a cross build, pass that file's own test.
AC_DEFUN([EV_QUICKJS], [
    AC_ARG_WITH([quickjs],
        [AS_HELP_STRING([--with-quickjs@<:@=PREFIX@:>@],
            [run JavaScript with the QuickJS under PREFIX (default: if one is found)])],
        [], [with_quickjs=auto])
    AS_CASE([$with_quickjs],
        [no], [set --],
        [yes|auto], [set -- /usr/local /usr /opt/homebrew "${XDG_CACHE_HOME:-$HOME/.cache}/evsim/quickjs"],
        [set -- "$with_quickjs"])
    ev_release=`sed -n 's/^@%:@define QJS_RELEASE "\(.*\)"/\1/p' "$srcdir/src/guest/quickjs/state/layout.h"`
    AC_MSG_CHECKING([for QuickJS $ev_release])
    have_quickjs=no ev_unfit=
    ev_cppflags=$CPPFLAGS ev_libs=$LIBS
    for ev_prefix in "$[]@"; do
        for ev_library in "$ev_prefix"/lib*/quickjs/libquickjs.a "$ev_prefix"/lib/*/quickjs/libquickjs.a; do
            test -f "$ev_library" || continue
            QUICKJS_CPPFLAGS="-idirafter $ev_prefix/include"
            QUICKJS_LIBS="$ev_library -lm -lpthread"
            CPPFLAGS="$ev_cppflags $QUICKJS_CPPFLAGS -I$srcdir/src" LIBS="$QUICKJS_LIBS $ev_libs"
            AS_IF([LC_ALL=C grep -q "usage -- $ev_release version" "$ev_library"], [
                AC_RUN_IFELSE(
                    [AC_LANG_PROGRAM([[#include <unistd.h>
                                       #include "guest/quickjs/state/layout.h"]],
                        [[_exit(!qjs_layout_fits(JS_NewContext(JS_NewRuntime())));]])],
                    [have_quickjs=$ev_prefix], [],
                    [AC_LINK_IFELSE([AC_LANG_CALL([], [JS_NewRuntime])], [have_quickjs=$ev_prefix])])])
            test "$have_quickjs" = no || break 2
            ev_unfit="$ev_unfit $ev_library"
        done
    done
    CPPFLAGS=$ev_cppflags LIBS=$ev_libs
    AC_MSG_RESULT([$have_quickjs])
    AS_IF([test "$have_quickjs" != no],
        [AC_DEFINE([HAVE_QUICKJS], [1], [Define to run JavaScript.])],
        [QUICKJS_CPPFLAGS= QUICKJS_LIBS=
         AS_IF([test -n "$ev_unfit"],
             [AC_MSG_WARN([not QuickJS $ev_release as evsim knows it (docs/merging.md):$ev_unfit])])
         AS_CASE([$with_quickjs], [no|auto], [],
             [AC_MSG_ERROR([no usable QuickJS was found: see config.log])])])
    AC_SUBST([QUICKJS_PREFIX], [$have_quickjs])
    AC_SUBST([QUICKJS_CPPFLAGS])
    AC_SUBST([QUICKJS_LIBS])
    AM_CONDITIONAL([HAVE_QUICKJS], [test "$have_quickjs" != no])
])

# Check, which only the unit tests need. pkg-config is run by hand so that autoreconf works
# without its macros.
AC_DEFUN([EV_CHECK], [
    AC_ARG_VAR([PKG_CONFIG], [the pkg-config program, used to find Check])
    AC_MSG_CHECKING([for Check])
    have_check=no
    AS_IF([CHECK_LIBS=`${PKG_CONFIG:-pkg-config} --libs check 2>/dev/null`],
        [CHECK_CFLAGS=`${PKG_CONFIG:-pkg-config} --cflags check` have_check=yes])
    AC_MSG_RESULT([$have_check])
    AC_SUBST([CHECK_CFLAGS])
    AC_SUBST([CHECK_LIBS])
    AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
])
