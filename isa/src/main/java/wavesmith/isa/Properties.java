package wavesmith.isa;

/**
 * The traits column of a table row, as it reads for one instruction set.
 *
 * @param traits the {@link Trait#bit} of each trait
 * @param dualNumber the opcode number in a VOPD pair, or -1
 * @param imageArguments the offset, bias and compare values that come before an image instruction's coordinates
 */
record Properties(long traits, Immediate immediate, int passes, int accessBytes, int dualNumber, int imageArguments) {}
