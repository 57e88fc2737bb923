package wavesmith.compiler.layout;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Program;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/**
 * Defines __start_NAME and __stop_NAME, as a linker does, for a program that walks over the variables of a section. Those
 * become parts of one variable, and keep their names as aliases.
 */
public final class SectionBounds {
    private static final String START = "__start_";
    private static final String STOP = "__stop_";
    private static final int MAX_BYTES = 1 << 26;

    private record Place(Symbol symbol, long offset) {}

    private final Program program;
    private final Map<String, Variable> joined = new LinkedHashMap<>();
    private final Map<Symbol, Place> moved = new HashMap<>();

    private SectionBounds(Program program) {
        this.program = program;
    }

    public static void run(Program program) {
        SectionBounds sections = new SectionBounds(program);
        for (Variable variable : program.variables()) {
            String name = variable.name();
            if (!variable.isDefined() && (name.startsWith(START) || name.startsWith(STOP))) {
                sections.define(variable, name.substring(name.indexOf('_', 2) + 1), name.startsWith(STOP));
            }
        }
        if (!sections.moved.isEmpty()) {
            sections.redirect();
        }
    }

    private void define(Variable bound, String section, boolean isEnd) {
        List<Variable> members = program.variables().stream()
                .filter(variable -> isIn(variable, section))
                .toList();
        if (program.functions().stream().anyMatch(function -> isIn(function, section))
                || members.stream().anyMatch(member -> !AddressSpace.isFlatAddressed(member.addressSpace()))) {
            throw new Refusal(
                    bound.location(), bound + " bounds a section that holds more than variables in global memory");
        } else if (members.isEmpty()) {
            return;
        } else if (program.isRelocatable()) {
            // The linker does it, with the variables of other objects too.
            members.forEach(Variable::retain);
            return;
        }
        Variable whole = joined.computeIfAbsent(section, _ -> join(members));
        moved.put(bound, new Place(whole, isEnd ? whole.type().size() : 0));
    }

    private static boolean isIn(Symbol symbol, String section) {
        return symbol.isDefined() && !section.isEmpty() && symbol.section().equals(section);
    }

    private Variable join(List<Variable> members) {
        long[] offsets = new long[members.size()];
        long size = 0;
        for (int i = 0; i < offsets.length; i++) {
            Variable member = members.get(i);
            offsets[i] = Type.alignUp(size, member.alignment());
            size = offsets[i] + Math.min(MAX_BYTES + 1, member.type().size());
            if (size > MAX_BYTES) {
                throw new Refusal(member.location(), "with " + member + ", its section is larger than 64 MiB");
            }
        }
        Variable first = members.getFirst();
        Variable whole = new Variable(
                ".Lsection." + first.section(), first.location(), Type.array(Type.I8, size), AddressSpace.GLOBAL);
        whole.setLinkage(Symbol.Linkage.INTERNAL);
        whole.define(new byte[(int) size], members.stream().allMatch(Variable::isConstant));
        for (int i = 0; i < offsets.length; i++) {
            move(members.get(i), whole, (int) offsets[i]);
        }
        return whole;
    }

    private void move(Variable member, Variable whole, int offset) {
        moved.put(member, new Place(whole, offset));
        whole.setAlignment(Math.max(whole.alignment(), member.alignment()));
        int given = (int) Math.min(member.contents().length, member.type().size());
        System.arraycopy(member.contents(), 0, whole.contents(), offset, given);
        for (Variable.Reference old : member.references()) {
            whole.references()
                    .add(new Variable.Reference(
                            offset + old.offset(), old.bytes(), old.symbol(), old.addend(), old.base()));
        }
        if (!member.linkage().isLocal()) {
            program.aliases().add(new Program.Alias(member.name(), member, 0, member.linkage(), member.visibility()));
        }
        whole.retain();
    }

    private Place placeOf(Symbol symbol) {
        return moved.getOrDefault(symbol, new Place(symbol, 0));
    }

    private void redirect() {
        program.variables().removeIf(moved::containsKey);
        program.variables().addAll(joined.values());
        for (Function function : program.functions()) {
            for (Node global : function.globals()) {
                Place place = placeOf(global.detail(Symbol.class));
                global.setDetail(place.symbol());
                global.setImmediate(global.immediate() + place.offset());
            }
        }
        for (Variable variable : program.variables()) {
            variable.references().replaceAll(this::redirected);
        }
        program.aliases().replaceAll(alias -> {
            Place place = placeOf(alias.symbol());
            return new Program.Alias(
                    alias.name(), place.symbol(), alias.addend() + place.offset(), alias.linkage(), alias.visibility());
        });
    }

    private Variable.Reference redirected(Variable.Reference old) {
        Place place = placeOf(old.symbol());
        Place base = old.base() == null ? null : placeOf(old.base());
        long addend = old.addend() + place.offset() - (base == null ? 0 : base.offset());
        return new Variable.Reference(
                old.offset(), old.bytes(), place.symbol(), addend, base == null ? null : base.symbol());
    }
}
