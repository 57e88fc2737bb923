package wavesmith.compiler.legalize.operations;

import org.jspecify.annotations.Nullable;
import wavesmith.compiler.analysis.AccessWidths;
import wavesmith.compiler.ir.Access;
import wavesmith.compiler.ir.AddressSpace;
import wavesmith.compiler.ir.Node;
import wavesmith.compiler.ir.Op;
import wavesmith.compiler.ir.Type;
import wavesmith.compiler.object.code.Accesses;
import wavesmith.isa.Modifiers;

/** Cuts loads and stores of any type into those of one or two bytes or of whole dwords. */
public final class Memory {
    /** The most bytes that one sized access may touch. */
    private static final int MAX_BYTES = 64;

    private final SizedBuilder code;
    private final Values values;
    private final Pointers pointers;
    private final MemoryModel model;

    public Memory(SizedBuilder code, Values values, Pointers pointers, MemoryModel model) {
        this.code = code;
        this.values = values;
        this.pointers = pointers;
        this.model = model;
    }

    /** An address, and how it is accessed. */
    public record Place(Node address, Access access) {}

    public MemoryModel model() {
        return model;
    }

    public Place placeOf(Node sourcePointer, Access access, boolean writes) {
        int space = sourcePointer.type().addressSpace();
        return place(values.scalar(sourcePointer), access.space() == space ? access : access.inSpace(space), writes);
    }

    /** The same place in one of the address spaces that the hardware has. */
    public Place place(Node address, Access access, boolean writes) {
        int space = access.space();
        int hardwareSpace = switch (space) {
            case AddressSpace.FLAT, AddressSpace.LDS, AddressSpace.PRIVATE, AddressSpace.BUFFER_FAT_POINTER -> space;
            case AddressSpace.CONSTANT, AddressSpace.CONSTANT_32 ->
                writes ? AddressSpace.GLOBAL : AddressSpace.CONSTANT;
            case AddressSpace.REGION, AddressSpace.BUFFER_RESOURCE, AddressSpace.BUFFER_STRIDED_POINTER ->
                throw code.refusal("memory in address space " + space + " cannot be accessed through a pointer");
            default -> AddressSpace.GLOBAL;
        };
        Access actual = access.space() == hardwareSpace ? access : access.inSpace(hardwareSpace);
        if (hardwareSpace == AddressSpace.CONSTANT) {
            actual = actual.isSimple()
                    ? actual.with(Access.INVARIANT | Access.UNCLOBBERED)
                    : actual.inSpace(AddressSpace.GLOBAL);
        }
        return new Place(space == AddressSpace.CONSTANT_32 ? pointers.widen(address) : address, actual);
    }

    public Place part(Place place, long offset, long bytes) {
        if (offset == 0 && bytes == place.access.bytes()) {
            return place;
        }
        return new Place(pointers.offset(place.address, offset), place.access.part(offset, (int) bytes));
    }

    void checkAtomic(Type type, Access access) {
        long bytes = type.storeSize();
        if (type.isAggregate() || bytes > 8 || Long.bitCount(bytes) != 1) {
            throw code.refusal("an atomic access must have 1, 2, 4 or 8 bytes, and " + type + " has " + bytes);
        }
        if (access.alignment() < bytes) {
            throw code.refusal("an atomic access of " + bytes + " bytes must be aligned to as many");
        }
    }

    public void lowerLoad(Node load) {
        Place place = placeOf(load.arg(0), load.access(), false);

        if (place.access.isSimple()) {
            values.define(load, load(place, 0, load.type()));
            return;
        }
        if (place.access.ordering() != Access.Ordering.NOT_ATOMIC) {
            checkAtomic(load.type(), place.access);
        }
        values.define(load, loadInOrder(place, load.type()));
    }

    /** A load with the waits and cache controls that its ordering needs. */
    public Value loadInOrder(Place place, Type type) {
        model.before(place.access, false);
        Value value = load(place, 0, type);
        model.after(place.access, true, Accesses.VECTOR_LOADS);
        return value;
    }

    public void lowerStore(Node store) {
        Place place = placeOf(store.arg(0), store.access(), true);
        Value value = values.of(store.arg(1));
        if (place.access.ordering() != Access.Ordering.NOT_ATOMIC) {
            checkAtomic(value.type, place.access);
        }
        storeInOrder(place, value);
    }

    public void storeInOrder(Place place, Value value) {
        model.before(place.access, true);
        store(place, 0, value);
        model.after(place.access, false, Accesses.VECTOR_STORES);
    }

    public Value load(Place place, long offset, Type type) {
        if (!type.isAggregate()) {
            // Reading a value's own padding can save a load.
            long bytes = type.storeSize();
            boolean isPadded = bytes > 2
                    && place.access.isSimple()
                    && place.access.part(offset, 0).alignment() >= bytes;
            return values.fromBits(type, loadBytes(part(place, offset, isPadded ? Type.alignUp(bytes, 4) : bytes)));
        }
        Value[] members = new Value[(int) type.count()];
        for (int i = 0; i < members.length; i++) {
            members[i] = load(place, offset + type.offsetOf(i), type.member(i));
        }
        return values.fromMembers(type, members);
    }

    public void store(Place place, long offset, Value value) {
        Type type = value.type;
        if (type.isAggregate()) {
            for (int i = 0; i < value.members().length; i++) {
                store(place, offset + type.offsetOf(i), value.members()[i]);
            }
        } else if (type.bits() % 8 == 0) {
            storeBytes(part(place, offset, type.storeSize()), values.whole(value));
        } else {
            Node[] words = values.words(value).clone();
            words[words.length - 1] = code.zeroExtend(words[words.length - 1], type.bits() % 32);
            storeBytes(part(place, offset, type.storeSize()), code.tuple(words));
        }
    }

    private int longestAccess(Place place) {
        int widest = AccessWidths.widest(code.target(), place.access.space(), place.access.alignment());
        if (widest < Integer.BYTES) {
            return widest;
        }
        return place.access.space() == AddressSpace.BUFFER_FAT_POINTER ? BufferOpcodes.MAX_BYTES : MAX_BYTES;
    }

    /** All bytes of a place, in as many dwords as they need. */
    public Node loadBytes(Place place) {
        return Pieces.load(
                code,
                place.access.bytes(),
                longestAccess(place),
                (offset, bytes) -> loadPiece(part(place, offset, bytes)));
    }

    public void storeBytes(Place place, Node data) {
        Pieces.store(
                code,
                data,
                place.access.bytes(),
                longestAccess(place),
                (offset, bytes, piece) -> storePiece(part(place, offset, bytes), piece));
    }

    private Node loadPiece(Place place) {
        int bytes = place.access.bytes();
        Node load = place.access.space() == AddressSpace.BUFFER_FAT_POINTER
                ? throughBuffer(BufferOpcodes.load(bytes), place, null)
                : code.withDetail(Op.LOAD, Type.dwords(Math.ceilDiv(bytes, 4)), place.access, place.address);
        load.setModifiers(load.modifiers() | model.bitsOfLoadOrStore(place.access, false));
        return load;
    }

    private void storePiece(Place place, Node data) {
        Node store = place.access.space() == AddressSpace.BUFFER_FAT_POINTER
                ? throughBuffer(BufferOpcodes.store(place.access.bytes()), place, data)
                : code.withDetail(Op.STORE, Type.VOID, place.access, place.address, data);
        store.setModifiers(store.modifiers() | model.bitsOfLoadOrStore(place.access, true));
    }

    /** A buffer pointer is an offset, followed by its resource. */
    Node throughBuffer(int opcode, Place place, @Nullable Node data) {
        Node offset = code.low(place.address);
        Node resource = code.extract(place.address, 1, 4);
        Node node = data == null
                ? code.modified(opcode, Modifiers.OFFEN, offset, resource, code.i32(0))
                : code.modified(opcode, Modifiers.OFFEN, offset, resource, code.i32(0), data);
        node.setDetail(place.access.inSpace(AddressSpace.GLOBAL));
        return node;
    }
}
