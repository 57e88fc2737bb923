package wavesmith.cli.offload;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.InputError;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.isa.object.ObjectFormatException;

/** The device code in a file: an offload bundle, or a host's object, archive, shared library or program. */
public final class DeviceImages {
    /** For the help of commands that read code objects. */
    public static final String FILES_OF_CODE =
            "A code object, an offload bundle, or a HIP object, library or program; - for standard input.";

    /** The mangled name of a static function, or of one in an unnamed namespace. */
    private static final Pattern LOCAL_NAME = Pattern.compile("^_ZL|^_ZN.*L\\d|_GLOBAL__N_");

    private final Map<DeviceImage, List<String>> kernels = new HashMap<>();
    private final String file;
    private final List<DeviceImage> images = new ArrayList<>();
    private final boolean isBundled;

    /** A file that has no bundle is taken as one image, whatever it holds. */
    public DeviceImages(String file, byte[] contents) {
        this.file = file;
        List<OffloadBundle.Entry> entries;
        try {
            entries = entriesIn(contents).stream()
                    .filter(entry -> !OffloadBundle.targetOf(entry.id()).isEmpty() && entry.contents().length > 0)
                    .toList();
        } catch (ObjectFormatException e) {
            throw new InputError(file, String.valueOf(e.getMessage()));
        }
        isBundled = !entries.isEmpty();
        Map<String, Integer> counts = new HashMap<>();
        for (OffloadBundle.Entry entry : entries) {
            String target = OffloadBundle.targetOf(entry.id());
            int number = counts.merge(target, 1, Integer::sum);
            images.add(new DeviceImage(
                    file + "(" + target + (number == 1 ? "" : " #" + number) + ")", target, entry.contents()));
        }
        if (!isBundled) {
            images.add(new DeviceImage(file, "", contents));
        }
    }

    private static List<OffloadBundle.Entry> entriesIn(byte[] contents) {
        FileRange whole = new FileRange(contents);
        return OffloadBundle.startsAt(whole) ? OffloadBundle.readAll(whole) : new HostFile(whole).entries();
    }

    /** Those for a target, or all for null. */
    public List<DeviceImage> forTarget(@Nullable String wanted) {
        if (wanted == null || !isBundled) {
            return images;
        }
        List<DeviceImage> chosen =
                images.stream().filter(image -> image.isFor(wanted)).toList();
        if (chosen.isEmpty()) {
            throw new InputError(
                    file, "it has no code for " + wanted + ", only for " + String.join(", ", targetsOf(images)));
        }
        return chosen;
    }

    /**
     * Those of one target, of which a program has one for each source.
     *
     * @param means how the user names a target
     */
    public List<DeviceImage> forOneTarget(@Nullable String wanted, String means) {
        List<DeviceImage> chosen = forTarget(wanted);
        List<String> targets = targetsOf(chosen);
        if (targets.size() > 1) {
            throw new InputError(file, "it has code for " + String.join(", ", targets) + "; choose one with " + means);
        }
        return chosen;
    }

    /** The one of a target that has a kernel. Several sources may have the same instance of a template. */
    public DeviceImage withKernel(String kernel, @Nullable String wanted, String means) {
        List<DeviceImage> candidates = forOneTarget(wanted, means);
        if (candidates.size() == 1) {
            return candidates.getFirst();
        }
        List<DeviceImage> owners = candidates.stream()
                .filter(image ->
                        kernels.computeIfAbsent(image, DeviceImages::kernelsOf).contains(kernel))
                .toList();
        if (owners.isEmpty()) {
            throw new InputError(
                    file,
                    "none of its " + candidates.size() + " code objects has a kernel '" + kernel
                            + "'; 'wavesmith disasm' lists them");
        } else if (owners.size() > 1 && LOCAL_NAME.matcher(kernel).find()) {
            throw new InputError(
                    file,
                    owners.size() + " of its sources have a static kernel '" + kernel
                            + "'; name the object file of one");
        }
        return owners.getFirst();
    }

    private static List<String> kernelsOf(DeviceImage image) {
        try {
            return Emulator.load(image.codeObject()).kernels();
        } catch (EmulationException e) {
            throw new InputError(image.name(), e.reason());
        }
    }

    private static List<String> targetsOf(List<DeviceImage> images) {
        return images.stream().map(DeviceImage::target).distinct().toList();
    }
}
