# shellcheck shell=bash
# Finds a JDK and Maven, and builds with them.

readonly least_java=25

fail() {
    printf 'wavesmith: error: %s\n' "$1" >&2
    shift
    (($# == 0)) || printf '  note: %s\n' "$@" >&2
    exit 70
}

# Reads the version from the JDK's release file, which is much quicker than asking java.
is_recent_jdk() {
    local line pattern='^JAVA_VERSION="([0-9]+)'
    [[ -x $1/bin/javac && -r $1/release ]] || return 1
    while IFS= read -r line; do
        if [[ $line =~ $pattern ]]; then
            ((BASH_REMATCH[1] >= least_java))
            return
        fi
    done <"$1/release"
    return 1
}

# Sets JAVA_HOME.
find_jdk() {
    local candidate java
    is_recent_jdk "${JAVA_HOME:-}" && return
    java=$(readlink -f "$(command -v java)" 2>/dev/null) || java=
    for candidate in "${java%/bin/java}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
        ~/.sdkman/candidates/java/* ~/.jdks/* {,~}/Library/Java/JavaVirtualMachines/*/Contents/Home \
        {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
        if is_recent_jdk "$candidate"; then
            export JAVA_HOME=$candidate
            return
        fi
    done
    fail "no JDK $least_java or later was found in JAVA_HOME, PATH or the usual folders" \
        "install one, such as the package openjdk-$least_java-jdk or Eclipse Temurin $least_java," \
        "and set JAVA_HOME to it if it is in an unusual place"
}

maven() {
    command -v mvn >/dev/null || fail "building needs Apache Maven, and 'mvn' is not in PATH" \
        "install it, for example with 'apt install maven' or 'brew install maven'"
    # The options keep newer JDKs from warning about what Maven's own libraries do.
    MAVEN_OPTS="--enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow ${MAVEN_OPTS:-}" \
        mvn --batch-mode --no-transfer-progress "$@"
}

# Packages a module and those that it needs, in */target/quick under the current folder, without linters or tests.
build_jars() {
    rm -rf ./*/target/quick/generated-sources # Some may come from rules that are gone.
    maven --quiet -Dquick --projects "$1" --also-make package
}

# Holds a folder until 'unlock' or the script's end. The link names its holder, so that a killed build's lock can be broken.
lock() {
    local holder
    until ln -s $$ "$1/lock" 2>/dev/null; do
        [[ -w $1 ]] || fail "Wavesmith must be built, but $1 cannot be written"
        if holder=$(readlink "$1/lock") && ! kill -0 "$holder" 2>/dev/null; then
            [[ $(readlink "$1/lock") != "$holder" ]] || rm -f "$1/lock"
        fi
        sleep 0.3
    done
    locked+=("$1")
    trap 'unlock "${locked[@]}"' EXIT
}

unlock() {
    local folder
    for folder; do
        [[ $(readlink "$folder/lock") != "$$" ]] || rm -f "$folder/lock"
    done
}
