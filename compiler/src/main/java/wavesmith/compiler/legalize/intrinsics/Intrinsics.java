package wavesmith.compiler.legalize.intrinsics;

import static wavesmith.isa.Opcodes.*;

import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.IntrinsicTable;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Predicate;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.legalize.operations.Elementwise;
import wavesmith.compiler.legalize.operations.Integers;
import wavesmith.compiler.legalize.operations.Memory;
import wavesmith.compiler.legalize.operations.ScalarOperations;
import wavesmith.compiler.legalize.operations.SizedBuilder;
import wavesmith.compiler.legalize.operations.Value;
import wavesmith.compiler.legalize.operations.Values;

/** Finds the family of an intrinsic, and lowers those that belong to no target and are not arithmetic. */
public final class Intrinsics {

    private final SizedBuilder code;
    private final Values values;
    private final ScalarOperations scalars;
    private final Elementwise arithmetic;
    private final Memory memory;
    private final SystemIntrinsics system;
    private final AluIntrinsics alu;
    private final LaneIntrinsics lanes;
    private final MatrixIntrinsics matrices;
    private final BufferIntrinsics buffers;
    private final ImageIntrinsics images;
    private final SpecialLoads loads;
    private final CachePolicies policies;

    public Intrinsics(
            SizedBuilder code, Values values, ScalarOperations scalars, Elementwise arithmetic, Memory memory) {
        this.code = code;
        this.values = values;
        this.scalars = scalars;
        this.arithmetic = arithmetic;
        this.memory = memory;
        this.system = new SystemIntrinsics(code, scalars.pointers, memory.model());
        this.alu = new AluIntrinsics(code, scalars);
        this.lanes = new LaneIntrinsics(code, scalars);
        this.matrices = new MatrixIntrinsics(code);
        this.policies = new CachePolicies(code, memory.model());
        this.buffers = new BufferIntrinsics(code, policies);
        this.images = new ImageIntrinsics(code, policies);
        this.loads = new SpecialLoads(code, policies);
    }

    public void lower(Node node) {
        IntrinsicCall call = new IntrinsicCall(code, values, node);
        String shape = IntrinsicTable.elementwiseShape(call.name());
        if (shape != null) {
            call.expect(shape);
            if (call.name().equals("bswap") && call.type().scalar().bits() % 16 != 0) {
                throw call.malformed();
            }
            arithmetic.lower(node);
        } else if (!(call.name().startsWith("amdgcn.") ? lowerForTarget(call) : lowerGeneric(call))) {
            throw call.unknown();
        }
    }

    private boolean lowerForTarget(IntrinsicCall call) {
        return system.lower(call)
                || lanes.lower(call)
                || matrices.lower(call)
                || new RayIntrinsics(code, values).lower(call)
                || images.lower(call)
                || buffers.lower(call)
                || alu.lower(call)
                || loads.lower(call)
                || new SmallFloatIntrinsics(code).lower(call)
                || new DataShareIntrinsics(code).lower(call)
                || new BarrierIntrinsics(code).lower(call)
                || new CopyIntrinsics(code, policies).lower(call)
                || new CooperativeAtomics(code, memory).lower(call);
    }

    private boolean lowerGeneric(IntrinsicCall call) {
        switch (call.name()) {
            case "memcpy", "memcpy.inline", "memset", "memset.inline", "memmove" ->
                new BlockTransfers(code, scalars, memory, call)
                        .lower(call.name().equals("memmove"));
            case "experimental.memset.pattern" -> fill(call);
            case "load.relative" -> loadRelative(call);
            case "get.dynamic.area.offset" -> constant(call, "n:", 0);
            case "experimental.widenable.condition" -> constant(call, "b:", 1);
            // The optimizer has taken those that are well formed.
            case "lifetime.start", "lifetime.end" -> throw call.malformed();
            case "prefetch" -> call.expect(":p###");
            case "arithmetic.fence", "threadlocal.address" -> identity(call, "T:T");

            case "is.constant" ->
                constant(call, "b:*", call.count() == 1 && call.node().arg(0).isConstant() ? 1 : 0);
            case "allow.runtime.check", "allow.ubsan.check" -> constant(call, "b:" + "*".repeat(call.count()), 1);
            case "objectsize" -> constant(call, "n:p###", call.count() == 4 && call.immediate(1) != 0 ? 0 : -1);
            case "trap" -> system.trap(call, ":");
            case "ubsantrap" -> system.trap(call, ":#");
            case "debugtrap" -> system.debugTrap(call);
            case "convert.from.fp16" -> convertHalf(call, "F:h", Type.HALF, call.type());
            case "convert.to.fp16" -> convertHalf(call, "h:F", call.count() == 1 ? call.type(0) : Type.VOID, Type.HALF);
            case "read_register", "read_volatile_register" -> new NamedRegisters(code, call).read();
            case "write_register", "write_volatile_register" -> new NamedRegisters(code, call).write();
            case "readcyclecounter" -> system.readClock(call, false);
            case "readsteadycounter" -> system.readClock(call, true);
            default -> {
                MaskedAccesses accesses = new MaskedAccesses(code, values, scalars, memory);
                VectorIntrinsics vectors = new VectorIntrinsics(code, values, scalars.integers, arithmetic);
                return new StackIntrinsics(code, memory, scalars.pointers).lower(call)
                        || vectors.lower(call)
                        || accesses.lower(call)
                        || new PredicatedIntrinsics(code, values, scalars, arithmetic, vectors, accesses).lower(call)
                        || new FloatEnvironment(code, values, arithmetic).lower(call);
            }
        }
        return true;
    }

    private static void identity(IntrinsicCall call, String shape) {
        call.expect(shape);
        call.give(call.value(0));
    }

    private void constant(IntrinsicCall call, String shape, long value) {
        call.expect(shape);
        call.give(
                call.type().isBool()
                        ? code.bool(value != 0)
                        : code.constant(value, call.type().dwords()));
    }

    private void convertHalf(IntrinsicCall call, String shape, Type from, Type to) {
        call.expect(shape);
        if (from.isVector() || to.isVector()) {
            throw call.malformed();
        }
        call.give(scalars.conversions.convert(call.argument(0), from, to, 0));
    }

    private void fill(IntrinsicCall call) {
        call.expect(":p*n#");
        long size = call.type(1).size();
        Access plain = Access.plain(call.type(0).addressSpace(), 0, call.alignment(0));
        Memory.Place start =
                memory.placeOf(call.node().arg(0), call.immediate(3) != 0 ? plain.with(Access.VOLATILE) : plain, true);
        Integers integers = scalars.integers;
        Node count = integers.resize(call.argument(2), call.type(2).bits(), 64, false);
        Value pattern = call.value(1);
        code.choose(
                integers.compare(Predicate.NE, count, code.i64(0)),
                () -> {
                    SizedBuilder.Repetition loop = code.repeat();
                    Node index = loop.carry(code.i64(0));
                    Node address =
                            scalars.pointers.add(start.address(), integers.multiply(index, code.i64(size)), 64, 0);
                    memory.store(new Memory.Place(address, start.access().part(size, 0)), 0, pattern);
                    index.addArg(integers.add(index, code.i64(1)));
                    loop.again(integers.compare(Predicate.NE, index.arg(1), count));
                    return code.none();
                },
                code::none);
    }

    /** An entry of a table whose entries are distances from its start. */
    private void loadRelative(IntrinsicCall call) {
        call.expect("P:Pn");
        Node table = call.argument(0);
        Node entry = scalars.pointers.add(table, call.argument(1), call.type(1).bits(), 0);
        Node distance =
                memory.loadBytes(memory.place(entry, Access.plain(call.type().addressSpace(), 4, 4), false));
        call.give(scalars.pointers.add(table, distance, 32, 0));
    }
}
