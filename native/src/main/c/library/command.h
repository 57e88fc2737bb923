/* The library holds the command too, for the executable alone. This is no part of the C interface. */
#ifndef WAVESMITH_COMMAND_H
#define WAVESMITH_COMMAND_H

/* Runs a command line, which does not hold the program's name, and returns its exit status. */
__attribute__((visibility("default"))) int wavesmith_command(int count, char **words);

#endif
