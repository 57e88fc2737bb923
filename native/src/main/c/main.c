/* The executable. Under a name that ends in -llc, it is the command 'wavesmith llc', and likewise for -cc. */
#include <string.h>

#include "library/command.h"

int main(int count, char **words) {
    char *suffix = strrchr(words[0], '-');
    if (suffix && (strcmp(suffix, "-llc") == 0 || strcmp(suffix, "-cc") == 0)) {
        words[0] = suffix + 1;
        return wavesmith_command(count, words);
    }
    return wavesmith_command(count - 1, words + 1);
}
