package wavesmith.compiler.machine.regalloc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.machine.linearize.Linearizer;
import wavesmith.compiler.machine.regalloc.check.AllocationCheck;
import wavesmith.compiler.object.code.CodeBlock;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.compiler.object.code.ResourceUse;
import wavesmith.compiler.object.emit.Emitter;
import wavesmith.isa.Opcodes;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Target;

class RandomAllocationTest {
    private static final Set<Bank> VECTORS = Set.of(Bank.VECTOR, Bank.ACCUMULATOR);

    private static final int FUNCTIONS = Integer.getInteger("wavesmith.allocations", 80);

    @ParameterizedTest
    @ValueSource(strings = {"gfx1100", "gfx942", "gfx908", "gfx1201"})
    void everyOperandKeepsItsMeaningWithinTheBudget(String name) {
        Target target = Target.named(name);
        int spilling = 0;
        for (int seed = 0; seed < FUNCTIONS; seed++) {
            Function function = RandomFunction.make(target, seed);
            AllocationCheck vectors = new AllocationCheck(function, VECTORS);
            VectorAllocation.run(function);
            vectors.check();
            Linearizer.run(function);
            AllocationCheck scalars = new AllocationCheck(function, Set.of(Bank.SCALAR));
            ScalarAllocation.run(function);
            scalars.check();
            CodeFunction code = Emitter.emit(function);
            assertLegal(code);
            ResourceUse use = code.resources();
            if (function.isKernel() && !function.frame().hasCalls()) {
                assertThat(target.vectorRegisters(use.vgprs(), use.agprs()))
                        .as("vector registers of %s", function)
                        .isLessThanOrEqualTo(Budget.vectorRegisters(function));
            }
            spilling += function.frame().spilledVgprs() > 0 && function.frame().spilledSgprs() > 0 ? 1 : 0;
        }
        assertThat(spilling).isGreaterThan(FUNCTIONS / 20);
    }

    private static void assertLegal(CodeFunction code) {
        OperandRules rules = new OperandRules(code.target());
        for (CodeBlock block : code.layout()) {
            for (int i = 0; i < block.size(); i++) {
                assertThat(rules.problem(block.get(i)))
                        .as("%s in %s", block.get(i), code.name())
                        .isNull();
            }
        }
    }

    @Test
    void theCheckNoticesALostReload() {
        int tried = 0;
        for (int seed = 0; seed < 60; seed++) {
            Function function = RandomFunction.make(Target.named("gfx1100"), seed);
            AllocationCheck check = new AllocationCheck(function, VECTORS);
            VectorAllocation.run(function);
            List<Node> reloads = new ArrayList<>();
            for (Block block : function.blocks()) {
                for (Node node = block.first(); node != null; node = node.next()) {
                    if (node.isMachine(Opcodes.SCRATCH_LOAD_B32)) {
                        reloads.add(node);
                    }
                }
            }
            if (reloads.size() > 10) {
                reloads.forEach(Node::remove);
                assertThatThrownBy(check::check).hasMessageContaining("wrong allocation");
                tried++;
            }
        }
        assertThat(tried).isGreaterThan(3);
    }
}
