package wavesmith.compiler.machine.regalloc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import wavesmith.compiler.ir.Function;
import wavesmith.isa.Target;

class StepsTest {
    /** A second attempt at assigning would otherwise trust a plan that lets the result overlap a part of the sum. */
    @Test
    void aSumThatOutlivesItsProductStaysKnownAsOne() {
        Steps steps = new Steps(new Function("f", 0, Target.named("gfx950")), 32);
        int sum = steps.addOperand(1, 16, 0, 2);
        int product = steps.addOperand(17, 16, Steps.DEF, Steps.OWN_RESULT);
        steps.tie(sum, product, Steps.TIED_OR_LATE);

        steps.settleTie(sum, false);

        assertThat(steps.tie(product)).isNegative();
        assertThat(steps.is(sum, Steps.LATE)).isTrue();
        assertThat(steps.is(sum, Steps.TIED_OR_LATE)).isTrue();
    }
}
