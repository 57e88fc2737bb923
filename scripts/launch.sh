# shellcheck shell=bash
# shellcheck disable=SC2154 # scripts/jvm sets these:
#   java   the program that starts a JVM
#   jar    Wavesmith's classes
#   cache  the file of the JVM's ahead-of-time cache, which may be missing
# Starts a built Wavesmith. docs/contributing/performance.md gives the reasons for the JVM's options.

# A JVM refuses to start with two collectors or with sizes that disagree, so the user's choice takes the place of ours.
user_chose() {
    [[ "${WAVESMITH_JAVA_OPTIONS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}" =~ $1 ]]
}

java_options=(-XX:+UseCompactObjectHeaders -XX:-UsePerfData -Xlog:disable)
user_chose '\+Use[A-Za-z0-9]+GC( |$)' || java_options+=(-XX:+UseSerialGC)
user_chose '-Xm[nsx]|(Heap|New)Size=|RAM(Percentage)?=' || java_options+=(-Xms512m -Xmn256m -XX:MaxRAMPercentage=50)
# The decoder of zstd uses Unsafe.
java_options+=(--sun-misc-unsafe-memory-access=allow)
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
readonly short_job_kilobytes=4000 short_job_arguments=100

# Records the classes, call sites and profiles of typical compiles (JEP 483, 514 and 515). Without them, starts are slower.
train_cache() {
    local folder status=0
    folder=$(mktemp -d "$cache.XXXXXX") || return
    "$java" "${java_options[@]}" "${long_job_options[@]}" "${many_files_options[@]}" -XX:AOTCacheOutput="$folder/cache" \
        -Dwavesmith.rehearsal="$folder" -jar "$jar" </dev/null && mv "$folder/cache" "$cache" || status=$?
    rm -rf "$folder"
    return $status
}

is_short_job() {
    local argument files=() sizes
    [[ ${1:-} != run && $# -le $short_job_arguments ]] || return
    for argument; do
        [[ ! -f $argument ]] || files+=("$argument")
    done
    ((${#files[@]} > 0)) || return 0
    # wc would read them, and would wait for ever on a link to its own output.
    sizes=$(du -ckL -- "${files[@]}" 2>/dev/null) || return 0
    # The last line has the total.
    [[ ${sizes##*$'\n'} =~ [0-9]+ ]] && ((BASH_REMATCH[0] <= short_job_kilobytes))
}

launch() {
    if is_short_job "$@"; then
        java_options+=("${short_job_options[@]}")
    elif [[ ${1:-} != run ]]; then # The emulator's loops over lanes do gain.
        java_options+=("${long_job_options[@]}")
        (($# <= short_job_arguments)) || java_options+=("${many_files_options[@]}")
    fi
    user_chose '-Xshare|SharedArchiveFile' || java_options+=(-XX:AOTCache="$cache")
    # shellcheck disable=SC2086 # The variable holds several options.
    exec "$java" "${java_options[@]}" ${WAVESMITH_JAVA_OPTIONS:-} -jar "$jar" "$@"
}
