# shellcheck shell=bash
# Hands a command line to the server, with as few processes as it can. Mailbox.java describes the exchange.

# Exits with the command's status, or returns if there is no server or it did not do the work.
try_server() {
    local mailbox=$1 server name files argument previous='' reads_input='' status
    shift
    [[ -O $mailbox && -p $mailbox/inbox && -z ${WAVESMITH_JAVA_OPTIONS:-} ]] || return 0
    { read -r server <"$mailbox/pid" && kill -0 "$server"; } 2>/dev/null || return 0
    for argument; do
        case $argument in
        /dev/null) ;;
        /dev/* | /proc/* | *=/dev/* | *=/proc/*) return 0 ;; # These mean something else in another process.
        -) [[ $previous == -o ]] || reads_input=yes ;;
        esac
        previous=$argument
    done

    ask_server "$@"
    if [[ $status == input && -z $reads_input ]]; then
        reads_input=yes
        ask_server "$@"
    fi
    case $status in [012]) ;; *) return 0 ;; esac
    [[ ! -e $files.err ]] || cat "$files.err" >&2
    [[ ! -e $files.out ]] || cat "$files.out" || exit 1
    exit "$status"
}

# Sets 'status' to the server's reply, and 'files' to the stem of the files that came with it.
ask_server() {
    status=declined
    name=$$-$RANDOM$RANDOM
    files=$mailbox/$name
    { umask && printf '\0' && printf '%s\0' "$PWD" "$@"; } 2>/dev/null >"$files.request" || return 0
    mkfifo "$files.reply" 2>/dev/null || return 0
    if [[ $reads_input ]]; then
        cat >"$files.in"
        exec <"$files.in" # Should the server fail, the plain command reads this copy.
    fi
    # A pipe that is opened in both directions never waits for the other side.
    {
        echo "$name" >&9
        until [[ -s $files.status ]]; do
            # A server that died may be a zombie yet, or its id may have gone to another process.
            read -r -t 1 _ <&8 || [[ $(ps -ww -o args= -p "$server") == *"$mailbox"* ]] || break
        done
        read -r status <"$files.status"
    } 2>/dev/null 8<>"$files.reply" 9<>"$mailbox/inbox" || status=declined
}
