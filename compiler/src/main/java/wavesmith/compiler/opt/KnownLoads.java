package wavesmith.compiler.opt;

import java.util.Arrays;
import java.util.List;
import wavesmith.compiler.analysis.Addresses;
import wavesmith.compiler.analysis.Place;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.ir.Variable;

/** Folds the loads whose results are known before a launch: of constants, and of sizes that a kernel's attributes fix. */
final class KnownLoads {
    // Offsets of the first of three dimensions: in the hidden arguments from version 5 on, and in the dispatch packet.
    private static final int BLOCK_COUNT = 0;
    private static final int GROUP_SIZE = 12;
    private static final int REMAINDER = 18;
    private static final int PACKET_GROUP_SIZE = 4;

    private final Function function;

    KnownLoads(Function function) {
        this.function = function;
    }

    /** What a plain load gives, or the load itself. */
    Node load(Node load) {
        Type type = load.type();
        if (type.isAggregate() || type.scalar().bits() > Long.SIZE) {
            return load;
        }
        if (function.stage() != Function.Stage.SOURCE) {
            Node base = Addresses.baseOf(load.arg(0));
            return base.is(Op.ADDRESS) && base.detail() instanceof Variable variable && !base.has(Flags.THROUGH_GOT)
                    ? contents(load, variable, base.immediate() + Addresses.offsetOf(load.arg(0)))
                    : load;
        }
        Place place = Place.of(load.arg(0));
        if (place.base().is(Op.GLOBAL) && place.base().detail() instanceof Variable variable) {
            return contents(load, variable, place.offset());
        }
        if (!place.base().is(Op.INTRINSIC)) {
            return load;
        }
        List<Integer> required = function.attributes().requiredWorkgroupSize();
        int dimension = Math.max(
                hiddenDimension(load, GROUP_SIZE, Type.I16),
                dimension(load, "amdgcn.dispatch.ptr", PACKET_GROUP_SIZE, Type.I16));
        if (dimension >= 0 && !required.isEmpty()) {
            return function.constant(type, required.get(dimension));
        }
        return hasWholeGroups() && hiddenDimension(load, REMAINDER, Type.I16) >= 0 ? function.constant(type, 0) : load;
    }

    private Node contents(Node load, Variable variable, long start) {
        int bytes = load.access().bytes();
        if (!isFinal(variable) || start < 0 || start > variable.type().size() - bytes) {
            return load;
        }
        for (Variable.Reference reference : variable.references()) {
            if (reference.offset() < start + bytes && start < reference.offset() + reference.bytes()) {
                boolean isFunction = reference.offset() == start
                        && reference.base() == null
                        && reference.symbol() instanceof Function
                        && load.type().equals(Type.pointer(AddressSpace.FLAT));
                return isFunction ? function.global(load.type(), reference.symbol(), reference.addend()) : load;
            }
        }
        Type type = load.type();
        if (!type.isVector()) {
            int spare = Long.SIZE - 8 * bytes;
            long bits = variable.bitsAt(start, bytes);
            return function.constant(type, load.has(Flags.SIGN_EXTENDS) ? bits << spare >> spare : bits);
        }
        int size = type.scalar().bits() / 8;
        Node[] lanes = new Node[type.lanes()];
        Arrays.setAll(lanes, i -> function.constant(type.scalar(), variable.bitsAt(start + (long) i * size, size)));
        return type.scalar().bits() % 8 == 0 ? function.aggregate(type, lanes) : load;
    }

    /** Neither a linker nor the loader can put another definition in this one's place. */
    private static boolean isFinal(Variable variable) {
        return variable.isConstant()
                && variable.addressSpace() != AddressSpace.LDS
                && variable.linkage() != Symbol.Linkage.WEAK
                && (variable.linkage() == Symbol.Linkage.LINK_ONCE || !variable.isPreemptible());
    }

    /** A workgroup is whole if its id is below the count of whole ones, which is then true of all. */
    Node comparison(Node node) {
        if (node.immediate() != Predicate.ULT || !node.arg(1).is(Op.LOAD) || !hasWholeGroups()) {
            return node;
        }
        int dimension = hiddenDimension(node.arg(1), BLOCK_COUNT, Type.I32);
        return dimension >= 0 && node.arg(0).intrinsic().equals("amdgcn.workgroup.id." + "xyz".charAt(dimension))
                ? function.constant(Type.I1, 1)
                : node;
    }

    private boolean hasWholeGroups() {
        return "true".equals(function.attributes().get("uniform-work-group-size"));
    }

    private int hiddenDimension(Node load, int first, Type type) {
        return function.codeObjectVersion() >= 5 ? dimension(load, "amdgcn.implicitarg.ptr", first, type) : -1;
    }

    /** Which of three fields a kernel's load reads, or -1. */
    private int dimension(Node load, String pointer, int first, Type type) {
        if (!function.isKernel() || !load.type().equals(type)) {
            return -1;
        }
        Place place = Place.of(load.arg(0));
        long distance = place.offset() - first;
        boolean isField = distance >= 0 && distance < 3 * type.size() && distance % type.size() == 0;
        return isField && place.base().intrinsic().equals(pointer) ? (int) (distance / type.size()) : -1;
    }
}
