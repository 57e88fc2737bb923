/** Folds work into the operands and modifiers of machine instructions, and makes every operand legal. */
@NullMarked
package wavesmith.compiler.machine.operands;

import org.jspecify.annotations.NullMarked;
