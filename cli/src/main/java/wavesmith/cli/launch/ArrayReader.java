package wavesmith.cli.launch;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the numbers of one argument, in any of their forms: a list, hexadecimal, a NumPy file or a formula. */
final class ArrayReader {
    private final Workspace workspace;
    private final Json argument;
    private final int position;
    private @Nullable ElementType type;

    /** The argument's position is the default seed, so that two random inputs of a launch differ. */
    ArrayReader(Workspace workspace, Json argument, int position) {
        this.workspace = workspace;
        this.argument = argument;
        this.position = position;
        Json name = argument.find("type");
        type = name == null ? null : ElementType.from(name);
    }

    /** The argument's type, which a key needs. A NumPy file that has been read gives it too. */
    ElementType typeFor(String key) {
        if (type == null) {
            throw argument.get(key).error("'" + key + "' needs 'type' beside it");
        }
        return type;
    }

    /** Reads {@code value} or {@code buffer}. */
    Elements contents(String key) {
        Json data = argument.get(key);
        if (data.isString()) {
            return Elements.flat(type == null ? ElementType.U8 : type, hexadecimal(data));
        } else if (data.isObject()) {
            return described(key, null);
        }
        List<Json> numbers = data.isNumber() && key.equals("value") ? List.of(data) : data.items();
        return Elements.flat(typeFor(key), typeFor(key).pack(numbers));
    }

    /** Reads {@code expect}. A null in its list stands as zero. */
    Elements expected(Elements buffer) {
        Json data = argument.get("expect");
        if (data.isObject()) {
            return described("expect", buffer.shape());
        }
        ElementType listed = typeFor("expect");
        List<Json> values = data.items();
        return Elements.flat(
                listed, listed.pack(values.size(), i -> values.get(i).isNull() ? 0 : listed.bits(values.get(i))));
    }

    private static byte[] hexadecimal(Json data) {
        if (data.string().endsWith(".npy")) {
            throw data.error("a NumPy file is given as {\"npy\": \"" + data.string() + "\"}");
        }
        try {
            return HexFormat.of().parseHex(data.string());
        } catch (IllegalArgumentException e) {
            throw data.error("expected two hexadecimal digits for each byte, and nothing else");
        }
    }

    private Elements described(String key, int @Nullable [] usualShape) {
        Json data = argument.get(key);
        data.allowKeys("npy", "fill", "range", "random", "seed", "shape");
        String kind = data.onlyKey("an array", "npy", "fill", "range", "random");
        data.requireWith("seed", "random");
        if (kind.equals("npy")) {
            data.allowKeys("npy");
            return load(data.get(kind), key);
        }
        ElementType element = typeFor(key);
        Json seed = data.find("seed");
        Formula formula = switch (kind) {
            case "fill" -> Formula.fill(element, data.get(kind));
            case "range" -> Formula.range(element, data.get(kind));
            default ->
                Formula.random(element, data.get(kind), seed == null ? position : seed.integer(0, Long.MAX_VALUE));
        };
        int[] shape = shape(data, formula, usualShape);
        workspace.reserve(Elements.size(element.size(), shape), data);
        return new Elements(element, shape, element.pack((int) Elements.size(1, shape), formula.bits()));
    }

    private static int[] shape(Json data, Formula formula, int @Nullable [] usual) {
        boolean isEndless = formula.count() == Formula.ENDLESS;
        if (formula.count() > Elements.MOST_BYTES) {
            throw data.error(
                    "this range has more than " + Elements.MOST_BYTES + " values, the most that an array holds");
        }
        if (data.find("shape") == null && (!isEndless || usual != null)) {
            return isEndless && usual != null ? usual : new int[] {(int) formula.count()};
        }
        Json given = data.get("shape");
        List<Json> extents = given.isNumber() ? List.of(given) : given.items();
        if (extents.isEmpty() || extents.size() > Elements.MOST_DIMENSIONS) {
            throw given.error("'shape' needs 1 to " + Elements.MOST_DIMENSIONS + " numbers");
        }
        int[] shape = extents.stream()
                .mapToInt(extent -> (int) extent.integer(1, Elements.MOST_BYTES))
                .toArray();
        if (!isEndless && Elements.size(1, shape) != (double) formula.count()) {
            throw given.error("this shape holds %.0f values, but the range has %d"
                    .formatted(Elements.size(1, shape), formula.count()));
        }
        return shape;
    }

    private Elements load(Json name, String key) {
        byte[] file = workspace.read(name);
        workspace.reserve(file.length, name);
        Elements array;
        try {
            array = Npy.read(file);
        } catch (Npy.Malformed e) {
            throw name.error(workspace.resolve(name) + ": " + e.getMessage());
        }
        // A kernel given NumPy's default of 64 bits in place of 32 would compute nonsense without a sign.
        ElementType wanted = key.equals("expect") ? typeFor(key) : type;
        if (wanted != null && array.type() != wanted) {
            throw name.error(workspace.resolve(name) + " holds " + array.type() + ", but the argument is " + wanted
                    + "; save it as array.astype(\"" + wanted.letter() + wanted.size() + "\")");
        }
        type = array.type();
        return array;
    }
}
