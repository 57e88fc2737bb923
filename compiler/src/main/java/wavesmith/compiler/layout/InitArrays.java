package wavesmith.compiler.layout;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Block;
import wavesmith.compiler.ir.Builder;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;
import wavesmith.isa.object.ObjectUnit;
import wavesmith.isa.object.ObjectUnit.Section;

/**
 * Prepares constructors and destructors of globals for a linker, which keeps one object's kernel for each. So each
 * object lists its functions in a section that the linker joins, and each kernel calls all that the joined section holds.
 */
public final class InitArrays {
    /** A variable that fills a section has that section's name after this. */
    private static final String PREFIX = ".L";

    private static final Type FUNCTION = Type.pointer(AddressSpace.FLAT);
    private static final Type ENTRY = Type.pointer(AddressSpace.GLOBAL);

    private final Program program;
    private final Function kernel;
    private final Section section;
    private final boolean runsBackwards;

    private InitArrays(Program program, Function kernel, Section section) {
        this.program = program;
        this.kernel = kernel;
        this.section = section;
        this.runsBackwards = section == Section.FINI_ARRAY;
    }

    public static void run(Program program) {
        for (Function function : program.functions()) {
            if (function.name().equals("amdgcn.device.init")) {
                new InitArrays(program, function, Section.INIT_ARRAY).rewrite();
            } else if (function.name().equals("amdgcn.device.fini")) {
                new InitArrays(program, function, Section.FINI_ARRAY).rewrite();
            }
        }
    }

    /** The array that a variable is a part of, or null if it is an ordinary one. */
    public static @Nullable Section sectionOf(Variable variable) {
        for (Section array : List.of(Section.INIT_ARRAY, Section.FINI_ARRAY)) {
            if (variable.name().startsWith(PREFIX + array.elfName())) {
                return array;
            }
        }
        return null;
    }

    /** The priority of the functions in such a part. */
    public static int priorityOf(Variable part) {
        return ObjectUnit.priorityIn(part.name());
    }

    /** Whether a variable is one that the linker defines at an end of an array. */
    public static boolean isBound(Variable variable) {
        return Section.INIT_ARRAY.isBound(variable.name()) || Section.FINI_ARRAY.isBound(variable.name());
    }

    /** A kernel that does more than call a row of functions is the producer's own, and stays as it is. */
    private void rewrite() {
        if (kernel.blocks().size() != 1 || program.variables().stream().anyMatch(part -> sectionOf(part) == section)) {
            return;
        }
        Node end = kernel.entry().terminator();
        List<Node> calls = new ArrayList<>();
        for (Node node = kernel.entry().first(); node != null && node != end; node = node.next()) {
            if (!node.is(Op.CALL) || node.argCount() != 1 || !node.arg(0).is(Op.GLOBAL)) {
                return;
            }
            calls.add(node);
        }
        Map<Integer, List<Node>> byPriority = new TreeMap<>();
        for (Node call : runsBackwards ? calls.reversed() : calls) {
            int priority = Math.clamp(call.immediate(), 0, ObjectUnit.LAST_PRIORITY);
            byPriority.computeIfAbsent(priority, _ -> new ArrayList<>()).add(call);
        }
        byPriority.forEach((priority, row) -> addPart(
                program,
                section,
                priority,
                row.stream().map(call -> call.arg(0).detail(Symbol.class)).toList()));
        calls.forEach(Node::remove);
        addLoop(kernel.entry().splitBefore(end));
    }

    /** Lists the functions of one priority. The parts of a section must be added from the lowest priority up. */
    public static void addPart(Program program, Section section, int priority, List<Symbol> callees) {
        Variable array = addVariable(
                program, PREFIX + section.elfName(priority), callees.getFirst().location(), callees.size());
        array.define(new byte[0], false);
        array.setLinkage(Symbol.Linkage.PRIVATE);
        array.retain();
        for (int i = 0; i < callees.size(); i++) {
            array.references().add(new Variable.Reference(i * Long.BYTES, Long.BYTES, callees.get(i), 0));
        }
    }

    /** The array has at least this object's entries, so the loop tests at its end. */
    private void addLoop(Block exit) {
        Block loop = kernel.newBlock();
        Builder builder = new Builder(kernel);
        builder.setLocation(kernel.location());
        builder.atEnd(kernel.entry());
        builder.jump(loop);
        builder.atEnd(loop);
        Node position = builder.phi(loop, ENTRY, bound(section.boundName(runsBackwards)));
        Node next = builder.add(Op.PTRADD, ENTRY, 0, position, builder.i64(runsBackwards ? -Long.BYTES : Long.BYTES));
        position.addArg(next);
        Access access = Access.plain(AddressSpace.GLOBAL, Long.BYTES, Long.BYTES);
        Node callee = builder.withDetail(Op.LOAD, FUNCTION, access, runsBackwards ? next : position);
        builder.withDetail(Op.CALL, Type.VOID, new Detail.CallSite(List.of(), Parameter.of(Type.VOID), 0), callee);
        builder.branch(
                builder.compare(Op.ICMP, Predicate.NE, next, bound(section.boundName(!runsBackwards))), loop, exit);
    }

    private Node bound(String name) {
        Variable bound = addVariable(program, name, kernel.location(), 0);
        bound.setVisibility(Symbol.Visibility.HIDDEN);
        return kernel.global(ENTRY, bound, 0);
    }

    private static Variable addVariable(Program program, String name, int location, int entries) {
        Variable variable = new Variable(name, location, Type.array(FUNCTION, entries), AddressSpace.GLOBAL);
        program.variables().add(variable);
        return variable;
    }
}
