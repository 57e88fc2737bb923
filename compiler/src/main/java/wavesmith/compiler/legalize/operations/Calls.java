package wavesmith.compiler.legalize.operations;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.abi.KernelArguments;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Bank;
import wavesmith.compiler.ir.Detail;
import wavesmith.compiler.ir.Flags;
import wavesmith.compiler.ir.Function;
import wavesmith.compiler.ir.Input;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Parameter;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.ir.Signature;
import wavesmith.compiler.ir.Symbol;
import wavesmith.compiler.ir.Type;
import wavesmith.isa.Opcodes;

/** Lowers parameters, calls and returns. Values are cut into dwords as LLVM's calling convention for AMDGPU cuts them. */
public final class Calls {
    /** The last parameter of a variadic function, which leads to its further arguments. */
    private static final Parameter VARIADIC_ARGUMENTS = Parameter.of(Type.pointer(AddressSpace.FLAT));

    private final SizedBuilder code;
    private final Values values;
    private final Memory memory;
    private final Pointers pointers;
    private final Function function;
    private final boolean hasHalves;
    private int[] firstPieces = {};
    private @Nullable KernelArguments kernelArguments;
    private @Nullable Node segment;

    // The part of the frame that calls share for their variadic arguments.
    private int variadicOffset;
    private int variadicBytes;

    public Calls(SizedBuilder code, Values values, Memory memory, Pointers pointers) {
        this.code = code;
        this.values = values;
        this.memory = memory;
        this.pointers = pointers;
        this.function = code.function();
        this.hasHalves = code.has(Opcodes.V_ADD_F16);
    }

    /** Lays out the function's own parameters. */
    public void declare() {
        if (function.isKernel()) {
            kernelArguments = new KernelArguments(function);
            return;
        }
        List<Signature.Piece> pieces = new ArrayList<>();
        firstPieces = new int[function.parameters().size()];
        for (int i = 0; i < firstPieces.length; i++) {
            firstPieces[i] = pieces.size();
            addPieces(function.parameters().get(i), pieces);
        }
        if (function.isVariadic()) {
            addPieces(VARIADIC_ARGUMENTS, pieces);
        }
        function.setSignature(
                new Signature(pieces, countPieces(function.result().type())));
    }

    private void addPieces(Parameter parameter, List<Signature.Piece> pieces) {
        Type pointee = parameter.pointee();
        if (pointee != null && parameter.is(Parameter.BY_VALUE)) {
            if (parameter.type().addressSpace() != AddressSpace.PRIVATE) {
                throw code.refusal("a byval argument must be in private memory");
            }
            if (pointee.size() > code.function().target().scratchBytesPerLane()) {
                throw Refusal.ofScratch(
                        code.location(),
                        "a byval argument",
                        pointee.size(),
                        code.function().target());
            }
            pieces.add(new Signature.Piece(
                    Bank.NONE,
                    (int) pointee.size(),
                    parameter.alignment() > 0 ? parameter.alignment() : pointee.alignment()));
            return;
        }
        for (int i = countPieces(parameter.type()); i > 0; i--) {
            pieces.add(parameter.is(Parameter.IN_REGISTER) ? Signature.Piece.SCALAR : Signature.Piece.VECTOR);
        }
    }

    /** Only elements of 16 bits share a register, and only where there are instructions for them. */
    private boolean passesPairs(Type type) {
        return hasHalves && type.isVector() && type.scalar().bits() == 16;
    }

    private int countPieces(Type type) {
        values.checkSize(type);
        if (!type.isAggregate()) {
            return passesPairs(type)
                    ? type.dwords()
                    : type.lanes() * type.scalar().dwords();
        }
        int count = 0;
        for (int i = 0; i < type.count(); i++) {
            count += countPieces(type.member(i));
        }
        return count;
    }

    private void cut(Value value, Parameter parameter, List<Node> pieces) {
        Type type = value.type;
        if (type.isAggregate()) {
            for (Value member : value.members()) {
                cut(member, parameter, pieces);
            }
        } else if (passesPairs(type)) {
            pieces.addAll(Arrays.asList(values.words(value)));
        } else {
            boolean isSigned = parameter.is(Parameter.SIGN_EXTEND);
            boolean isExtended = type.scalar().isBool() || isSigned || parameter.is(Parameter.ZERO_EXTEND);
            for (Node element : values.elements(value)) {
                Node passed = isExtended
                        ? new Integers(code).extend(element, type.scalar().bits(), isSigned)
                        : element;
                passed = hasHalves ? passed : PromotedFloats.promote(code, type.scalar(), passed);
                pieces.addAll(Arrays.asList(code.words(passed)));
            }
        }
    }

    private Value assemble(Type type, Node[] pieces, int first) {
        if (type.isAggregate()) {
            Value[] members = new Value[(int) type.count()];
            int next = first;
            for (int i = 0; i < members.length; i++) {
                members[i] = assemble(type.member(i), pieces, next);
                next += countPieces(type.member(i));
            }
            return values.fromMembers(type, members);
        }
        if (passesPairs(type)) {
            return values.fromWords(type, Arrays.copyOfRange(pieces, first, first + type.dwords()));
        }
        int dwords = type.scalar().dwords();
        Node[] elements = new Node[type.lanes()];
        for (int i = 0; i < elements.length; i++) {
            Node element = code.join(pieces, first + i * dwords, dwords);
            element = hasHalves ? element : PromotedFloats.demote(code, type.scalar(), element);
            elements[i] = type.scalar().isBool() ? code.testBits(element, 1) : element;
        }
        return values.fromElements(type, elements);
    }

    public void lowerParameter(Node node) {
        int index = (int) node.immediate();
        if (kernelArguments != null) {

            values.define(node, kernelParameter(function.parameters().get(index), kernelArguments.offset(index)));
            return;
        }
        Node[] pieces = new Node[countPieces(node.type())];
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = code.add(Op.PARAM, Type.I32, (long) firstPieces[index] + i);
        }
        values.define(node, assemble(node.type(), pieces, 0));
    }

    private Value kernelParameter(Parameter parameter, int offset) {
        if (segment == null || segment.block() != code.block()) {
            segment = code.input(Input.KERNARG_POINTER);
        }
        Type type = parameter.type();
        if (parameter.is(Parameter.BY_REFERENCE)) {
            return values.fromWhole(
                    type,
                    pointers.cast(pointers.offset(segment, offset), AddressSpace.CONSTANT, type.addressSpace(), false));
        }
        return kernelArgument(
                new Memory.Place(segment, Access.constant(0, KernelArguments.SEGMENT_ALIGNMENT)), offset, type);
    }

    /** Reads whole aligned dwords, which are all that the scalar unit can load. */
    private Value kernelArgument(Memory.Place arguments, long offset, Type type) {
        if (type.isAggregate()) {
            Value[] members = new Value[(int) type.count()];
            for (int i = 0; i < members.length; i++) {
                members[i] = kernelArgument(arguments, offset + type.offsetOf(i), type.member(i));
            }
            return values.fromMembers(type, members);
        }
        int skipped = (int) offset % 4;
        Node dwords =
                memory.loadBytes(memory.part(arguments, offset - skipped, Type.alignUp(skipped + type.storeSize(), 4)));
        return skipped == 0
                ? values.fromBits(type, dwords)
                : values.fromWhole(
                        type,
                        Packing.field(
                                code, code.words(dwords), 8 * skipped, type.isBool() ? 1 : 8 * (int) type.storeSize()));
    }

    public void lowerReturn(Node node) {
        if (node.argCount() > 0) {
            List<Node> pieces = new ArrayList<>();
            cut(values.of(node.arg(0)), function.result(), pieces);
            node.setArgs(pieces.toArray(new Node[0]));
        }
    }

    public void lowerCall(Node node) {
        Detail.CallSite site = node.detail(Detail.CallSite.class);
        List<Node> arguments = new ArrayList<>();
        List<Signature.Piece> pieces = new ArrayList<>();
        arguments.add(callee(node.arg(0)));
        for (int i = 0; i < site.fixedCount(); i++) {
            addPieces(site.parameters().get(i), pieces);
            cut(values.of(node.arg(i + 1)), site.parameters().get(i), arguments);
        }
        boolean forwards = node.has(Flags.MUST_TAIL) && function.isVariadic();
        boolean hasMore = site.fixedCount() < site.parameters().size();
        if (hasMore && node.has(Flags.MUST_TAIL)) {
            throw code.refusal("a musttail call can only pass on its caller's variadic arguments, not add its own");
        }
        if (forwards || hasMore || (node.arg(0).detail() instanceof Function callee && callee.isVariadic())) {
            addPieces(VARIADIC_ARGUMENTS, pieces);
            Node list = forwards ? variadicArguments(code) : storeVariadicArguments(node, site);
            arguments.addAll(Arrays.asList(code.words(list)));
        }
        Node[] results = new Node[countPieces(node.type())];
        Node call = code.withDetail(
                Op.CALL, Type.VOID, new Signature(pieces, results.length), arguments.toArray(new Node[0]));
        call.addFlags(node.flags() & Flags.MUST_TAIL);
        if (node.uses() > 0) {
            for (int i = 0; i < results.length; i++) {
                results[i] = code.add(Op.RESULT, Type.I32, i, call);
            }
            values.define(node, assemble(node.type(), results, 0));
        }
    }

    private Node callee(Node pointer) {
        if (pointer.detail() instanceof Function callee && pointer.is(Op.GLOBAL)) {

            // A definition that the linker may not replace is the one that this object's own calls reach.
            if (callee.isDefined() && pointer.immediate() == 0 && callee.linkage() != Symbol.Linkage.WEAK) {
                return code.withDetail(Op.ADDRESS, Type.I64, callee);
            }
        }
        if (pointer.type().bits() != 64) {
            throw code.refusal("a function cannot be called through a " + pointer.type());
        }
        return values.scalar(pointer);
    }

    /** The flat address of the variadic arguments that the function was given. */
    public static Node variadicArguments(SizedBuilder code) {
        long pieces = code.function().signature().pieces().size();
        return code.tuple(code.add(Op.PARAM, Type.I32, pieces - 2), code.add(Op.PARAM, Type.I32, pieces - 1));
    }

    /** Variadic arguments lie in the caller's frame, each at the next multiple of four. Gives their flat address. */
    private Node storeVariadicArguments(Node call, Detail.CallSite site) {
        int size = 0;
        for (Parameter parameter :
                site.parameters().subList(site.fixedCount(), site.parameters().size())) {
            values.checkSize(variadicType(parameter));
            size += (int) Type.alignUp(variadicType(parameter).size(), 4);
        }
        if (size > variadicBytes) {
            variadicOffset = function.frame().allocate(size, 4);
            variadicBytes = size;
        }
        Node start = code.add(Op.FRAME, Type.I32, variadicOffset);
        Memory.Place area = new Memory.Place(start, Access.plain(AddressSpace.PRIVATE, 0, 4));
        long offset = 0;
        for (int i = site.fixedCount(); i < site.parameters().size(); i++) {
            Parameter parameter = site.parameters().get(i);
            Type type = variadicType(parameter);
            Node argument = call.arg(i + 1);
            Value value = parameter.pointee() == null
                    ? values.of(argument)
                    : memory.load(memory.placeOf(argument, Access.plain(0, 0, 1), false), 0, type);
            memory.store(area, offset, value);
            offset += Type.alignUp(type.size(), 4);
        }
        return pointers.cast(start, AddressSpace.PRIVATE, AddressSpace.FLAT, false);
    }

    private static Type variadicType(Parameter parameter) {
        return Objects.requireNonNullElse(parameter.pointee(), parameter.type());
    }
}
