package wavesmith.compiler.object.emit;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.AssemblyTemplate;
import wavesmith.compiler.ir.Bindings;
import wavesmith.compiler.ir.ModuleAssembly;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.object.code.CodeFunction;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Instruction;
import wavesmith.isa.Opcodes;
import wavesmith.isa.OperandRules;
import wavesmith.isa.Trait;
import wavesmith.isa.text.Assembler;
import wavesmith.isa.text.AssemblyScope;

/** Assembles inline assembly statements with the registers that their operands were given. */
final class InlineStatements {
    private final CodeFunction code;
    private final OperandRules rules;
    private @Nullable Assembler assembler;

    /** What the statements so far have defined. Those that were inlined from a library have a scope of their own. */
    private final Map<@Nullable ModuleAssembly, AssemblyScope> scopes = new HashMap<>();

    private final Set<String> seen = new HashSet<>();

    /** By template: absent before its second use, and empty if it has no pattern. */
    private final Map<String, Optional<AssemblyPattern>> patterns = new HashMap<>();

    InlineStatements(CodeFunction code, OperandRules rules) {
        this.code = code;
        this.rules = rules;
    }

    void add(Node statement) {
        int[] registers = registers(statement);
        boolean needsStandIns = false;
        for (int register : registers) {
            code.reserve(register);
            needsStandIns |= StandIns.areNeededFor(register);
        }
        for (int clobber : statement.detail(Bindings.class).clobbers()) {
            code.reserve(clobber);
        }
        StandIns standIns = needsStandIns ? new StandIns(statement, registers) : null;
        List<Instruction> instructions = assemble(
                statement,
                standIns == null
                        ? registers
                        : Arrays.stream(registers).map(standIns::of).toArray());
        if (jumpsByOwnAddress(instructions)) {
            throw new Refusal(
                    statement.location(),
                    "inline assembly computes an address in its own code, which the waits that it is given would move",
                    "branch to a label");
        }
        try {
            if (standIns == null) {
                code.addInlineAssembly(instructions);
            } else {
                standIns.addTo(code, instructions, rules);
            }
        } catch (IllegalArgumentException branchesOut) {
            throw new Refusal(statement.location(), "inline assembly branches out of its statement");
        }
    }

    private static boolean jumpsByOwnAddress(List<Instruction> instructions) {
        boolean readsAddress = false;
        boolean jumps = false;
        for (Instruction instruction : instructions) {
            readsAddress |= instruction.opcode.id() == Opcodes.S_GETPC_B64;
            jumps |= instruction.opcode.has(Trait.JUMP);
        }
        return readsAddress && jumps;
    }

    private static int[] registers(Node statement) {
        Bindings bindings = statement.detail(Bindings.class);
        int outputs = bindings.outputs().size();
        int[] registers = new int[outputs + statement.argCount()];
        for (Node result = statement.next(); result != null && result.is(Op.RESULT); result = result.next()) {
            registers[(int) result.immediate()] = result.register();
        }
        for (int i = 0; i < statement.argCount(); i++) {
            Node argument = statement.arg(i);
            registers[outputs + i] = argument.is(Op.REGISTER)
                    ? argument.register()
                    : bindings.inputs().get(i).register();
        }
        return registers;
    }

    private List<Instruction> assemble(Node statement, int[] registers) {
        if (assembler == null) {
            assembler = new Assembler(code.target());
        }
        Bindings bindings = statement.detail(Bindings.class);
        AssemblyScope scope = scopes.get(bindings.module());
        if (scope == null) {
            scope = bindings.newScope(code.target());
            scopes.put(bindings.module(), scope);
        }
        Optional<AssemblyPattern> pattern = patterns.get(bindings.template());
        if (pattern == null && !seen.add(bindings.template())) {
            pattern = Optional.ofNullable(AssemblyPattern.of(statement, assembler));
            patterns.put(bindings.template(), pattern);
        }
        List<Instruction> filled = pattern != null && pattern.isPresent() && scope.isPlain()
                ? pattern.get().fill(registers, rules)
                : null;
        if (filled != null) {
            return filled;
        }
        String text = AssemblyTemplate.fill(statement, registers);
        try {
            return assembler.assembleInline(text, scope);
        } catch (AssemblyException fault) {
            String line = text.lines().skip(fault.line() - 1L).findFirst().orElse("");
            throw new Refusal(
                    statement.location(), "inline assembly: " + fault.getMessage(), "in '" + line.strip() + "'");
        }
    }
}
