package wavesmith.isa.object;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import wavesmith.isa.AssemblyException;
import wavesmith.isa.Feature;
import wavesmith.isa.Target;
import wavesmith.isa.object.KernelDescriptor.Field;

/** A kernel descriptor as the directives of an {@code .amdhsa_kernel} block. */
public final class DescriptorText {
    private static final String PREFIX = ".amdhsa_";
    private static final String NEXT_FREE_VGPR = PREFIX + "next_free_vgpr";
    private static final String NEXT_FREE_SGPR = PREFIX + "next_free_sgpr";
    private static final String RESERVE_VCC = PREFIX + "reserve_vcc";
    private static final String RESERVE_FLAT_SCRATCH = PREFIX + "reserve_flat_scratch";
    private static final String RESERVE_XNACK_MASK = PREFIX + "reserve_xnack_mask";
    private static final int ACCUM_GRANULE = 4;

    private record Setting(long value, int line, int column) {}

    private final Target target;
    private final int closingLine;
    private final Map<String, Setting> settings = new HashMap<>();

    private DescriptorText(Target target, int closingLine) {
        this.target = target;
        this.closingLine = closingLine;
    }

    /** Appends the whole block. Register counts are those granted, which may be more than the code uses. */
    public static void print(Target target, String symbol, KernelDescriptor descriptor, StringBuilder out) {
        Target waves = withWaves(target, descriptor);
        out.append("\t.amdhsa_kernel ").append(symbol).append('\n');
        for (Field field : fields(target)) {
            long value = Integer.toUnsignedLong(descriptor.get(field));
            print(directive(field), field == Field.ACCUM_OFFSET ? (value + 1) * ACCUM_GRANULE : value, out);
        }
        print(NEXT_FREE_VGPR, descriptor.grantedVgprs(waves), out);
        print(NEXT_FREE_SGPR, descriptor.grantedSgprs(waves), out);
        out.append("\t.end_amdhsa_kernel\n");
    }

    private static void print(String directive, long value, StringBuilder out) {
        out.append("\t\t").append(directive).append(' ').append(value).append('\n');
    }

    /**
     * Reads the lines between {@code .amdhsa_kernel} and {@code .end_amdhsa_kernel}.
     *
     * @param firstLine the number of the first of them in its file
     * @param evaluator gives an expression's value, or throws {@link NumberFormatException}
     * @throws AssemblyException at the first fault
     */
    public static KernelDescriptor parse(
            Target target, List<String> lines, int firstLine, ToLongFunction<String> evaluator) {
        DescriptorText block = new DescriptorText(target, firstLine + lines.size());
        for (int i = 0; i < lines.size(); i++) {
            block.read(firstLine + i, lines.get(i), evaluator);
        }
        return block.descriptor();
    }

    private void read(int number, String line, ToLongFunction<String> evaluator) {
        String[] words = line.split(";|//", 2)[0].strip().split("\\s+", 2);
        String name = words[0];
        if (name.isEmpty()) {
            return;
        }
        int column = line.indexOf(name) + 1;
        if (!isDirective(name)) {
            throw new AssemblyException(number, column, "a descriptor for " + target + " has no '" + name + "'");
        }
        if (settings.containsKey(name)) {
            throw new AssemblyException(number, column, name + " is given twice");
        }
        try {
            settings.put(name, new Setting(evaluator.applyAsLong(words.length > 1 ? words[1] : ""), number, column));
        } catch (NumberFormatException e) {
            throw new AssemblyException(number, column, name + " needs a number");
        }
    }

    private boolean isDirective(String name) {
        return switch (name) {
            case NEXT_FREE_VGPR, NEXT_FREE_SGPR, RESERVE_VCC, RESERVE_XNACK_MASK -> true;
            case RESERVE_FLAT_SCRATCH -> target.hasFlatAddresses() && !target.has(Feature.ARCHITECTED_FLAT_SCRATCH);
            default ->
                fields(target).stream().anyMatch(field -> directive(field).equals(name));
        };
    }

    private KernelDescriptor descriptor() {
        KernelDescriptor descriptor = KernelDescriptor.defaults(target);
        for (Field field : fields(target)) {
            if (field == Field.ACCUM_OFFSET) {
                int offset = value(directive(field), ACCUM_GRANULE, target.addressableVgprs());
                require(offset % ACCUM_GRANULE == 0, directive(field), "must be a multiple of " + ACCUM_GRANULE);
                descriptor.set(field, offset / ACCUM_GRANULE - 1);
            } else if (settings.containsKey(directive(field))) {
                descriptor.set(field, value(directive(field), 0, field.largest(target)));
            }
        }
        String count = directive(Field.USER_SGPR_COUNT);
        int filled = descriptor.filledUserSgprs();
        require(filled <= target.maxUserSgprs(), count, "cannot hold the " + filled + " that are enabled");
        descriptor.set(
                Field.USER_SGPR_COUNT,
                settings.containsKey(count) ? value(count, filled, target.maxUserSgprs()) : filled);
        int mostVgprs = target.vectorRegisters(target.addressableVgprs(), target.addressableAgprs());
        descriptor.grant(
                withWaves(target, descriptor),
                value(NEXT_FREE_VGPR, 0, mostVgprs),
                value(NEXT_FREE_SGPR, 0, target.addressableSgprs()) + reservedSgprs());
        return descriptor;
    }

    /** VCC, the XNACK mask and the scratch base lie in this order, so that reserving one reserves those before it. */
    private int reservedSgprs() {
        if (target.hasFlatAddresses() && reserves(RESERVE_FLAT_SCRATCH)) {
            return target.extraSgprs();
        }
        return target.has(Feature.XNACK) && reserves(RESERVE_XNACK_MASK) ? 4 : reserves(RESERVE_VCC) ? 2 : 0;
    }

    private boolean reserves(String name) {
        return !settings.containsKey(name) || value(name, 0, 1) == 1;
    }

    private int value(String name, long least, long most) {
        Setting setting = settings.get(name);
        if (setting == null) {
            throw new AssemblyException(closingLine, 1, name + " is missing");
        }
        require(setting.value >= least && setting.value <= most, name, "must be from " + least + " to " + most);
        return (int) setting.value;
    }

    private void require(boolean condition, String name, String otherwise) {
        if (!condition) {
            Setting setting = settings.getOrDefault(name, new Setting(0, closingLine, 1));
            throw new AssemblyException(setting.line, setting.column, name + " " + otherwise);
        }
    }

    private static Target withWaves(Target target, KernelDescriptor descriptor) {
        return target.withWave32(descriptor.has(Field.WAVEFRONT_SIZE32));
    }

    private static String directive(Field field) {
        return PREFIX + field.name().toLowerCase(Locale.ROOT);
    }

    /** The fields that have a directive of their own name on this target. */
    private static EnumSet<Field> fields(Target target) {
        EnumSet<Field> fields = EnumSet.complementOf(EnumSet.of(Field.VGPR_BLOCKS, Field.SGPR_BLOCKS));
        fields.removeIf(field -> !field.existsOn(target));
        return fields;
    }
}
