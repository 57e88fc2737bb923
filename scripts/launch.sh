# shellcheck shell=bash
# shellcheck disable=SC2154 # The launcher of a checkout or of a release sets these:
#   java     the program that starts a JVM
#   program  an array of its arguments that name Wavesmith's classes, such as (-jar wavesmith.jar)
#   cache    the file of the JVM's ahead-of-time cache, which may be missing
#   mailbox  the server's folder, one for each user and build
# Starts a built Wavesmith. docs/performance.md gives the reasons for the JVM's options.

java_options=(-XX:+UseSerialGC -Xms512m -Xmn256m -XX:MaxRAMPercentage=50 -XX:+UseCompactObjectHeaders -XX:-UsePerfData -Xlog:disable)
[[ $OSTYPE != linux* ]] || java_options+=(-XX:+UseTransparentHugePages)

# A short job ends before the optimizing compiler pays, so the quick one works alone, early and with little inlining.
readonly short_job_options=(-XX:TieredStopAtLevel=1 -XX:C1MaxInlineSize=12 -XX:Tier3BackEdgeThreshold=4000
    -XX:Tier3CompileThreshold=500 -XX:Tier3MinInvocationThreshold=4 -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining
    -Djdk.reflect.useNativeAccessorOnly=true)
# In a long one it is the bottleneck for the first ten seconds. The passes gain little from deep inlining or loop transformations.
readonly long_job_options=(-XX:FreqInlineSize=100 -XX:InlineSmallCode=600 -XX:MaxInlineLevel=6
    -XX:LoopUnrollLimit=0 -XX:LoopOptsCount=5 -XX:-SplitIfBlocks -XX:-PartialPeelLoop -XX:-LoopUnswitching
    -XX:-UseProfiledLoopPredicate -XX:-UseLoopPredicate -XX:-RangeCheckElimination -XX:-UseSuperWord)
# Over many files, loops are soon entered again in compiled code. One huge kernel would stay in the interpreter.
readonly many_files_options=(-XX:-UseOnStackReplacement)
readonly short_job_bytes=4000000 short_job_arguments=100

# Records the classes, call sites and profiles of typical compiles (JEP 483, 514 and 515). Without them, starts are slower.
train_cache() {
    local folder status=0
    folder=$(mktemp -d "$cache.XXXXXX") || return
    "$java" "${java_options[@]}" "${long_job_options[@]}" "${many_files_options[@]}" -XX:AOTCacheOutput="$folder/cache" \
        -Dwavesmith.rehearsal="$folder" "${program[@]}" </dev/null && mv "$folder/cache" "$cache" || status=$?
    rm -rf "$folder"
    return $status
}

is_short_job() {
    local argument files=() sizes
    [[ ${1:-} != run && ${1:-} != server && $# -le $short_job_arguments ]] || return
    for argument; do
        [[ ! -f $argument || $argument == /dev/* ]] || files+=("$argument")
    done
    ((${#files[@]} > 0)) || return 0
    sizes=$(wc -c -- "${files[@]}" 2>/dev/null) || return 0
    # The last line has the total.
    [[ ${sizes##*$'\n'} =~ [0-9]+ ]] && ((BASH_REMATCH[0] <= short_job_bytes))
}

# Does the work of a command line, through the server if one runs, and exits.
launch() {
    case ${1:-} in
    compile | llc | asm | --version)
        # shellcheck source=scripts/client.sh
        source "${BASH_SOURCE[0]%/*}/client.sh"
        try_server "$mailbox" "$@"
        ;;
    esac
    if is_short_job "$@"; then
        java_options+=("${short_job_options[@]}")
    elif [[ ${1:-} != run ]]; then # The emulator's loops over lanes do gain.
        java_options+=("${long_job_options[@]}")
        (($# <= short_job_arguments)) || java_options+=("${many_files_options[@]}")
    fi
    # In the C locale, Java cannot open a file whose name is not ASCII.
    case ${LC_ALL:-${LC_CTYPE:-${LANG:-C}}} in C | POSIX) export LC_ALL=C.UTF-8 ;; esac
    # shellcheck disable=SC2086 # The variable holds several options.
    exec "$java" "${java_options[@]}" -XX:AOTCache="$cache" -Dwavesmith.mailbox="$mailbox" \
        ${WAVESMITH_JAVA_OPTIONS:-} "${program[@]}" "$@"
}
