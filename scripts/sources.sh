# shellcheck shell=sh
# Whether a build still stands for the sources. Each build leaves a stamp, which is dated to when it began.

# is_current ROOT STAMP [FILE...] takes further files that the build depends on.
is_current() {
    sources=$1 since=$2
    shift 2
    [ -f "$since" ] && [ -z "$(find "$sources"/*/src/main "$sources"/pom.xml "$sources"/*/pom.xml "$@" -newer "$since" -print -quit)" ]
}

is_native_current() {
    [ -x "$1/target/native/wavesmith" ] && is_current "$1" "$1/target/native/current" "$1/native/builder" "$1/native/build-image"
}
