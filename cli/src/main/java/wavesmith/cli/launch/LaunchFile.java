package wavesmith.cli.launch;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.hip.HipDevice;
import wavesmith.cli.io.Console;
import wavesmith.cli.io.InputError;
import wavesmith.cli.io.LibraryFiles;
import wavesmith.cli.offload.DeviceImage;
import wavesmith.cli.offload.DeviceImages;
import wavesmith.compiler.CompileException;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.report.Explainer;
import wavesmith.compiler.report.Report;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.file.FileKind;

/** A launch file that has been read and found well formed: the code to load, and the launches to run on it. */
public final class LaunchFile {
    private final Workspace workspace;
    private final Json json;
    private final String code;
    private final @Nullable String target;
    private final LibraryFiles libraries;
    private final List<LaunchCase> launches;
    private @Nullable DeviceImages images;

    /**
     * Reads a launch file.
     *
     * @param room how many bytes the arrays that it generates and loads may take
     * @throws InputError if it is not one
     */
    public LaunchFile(Console console, String file, long room) {
        workspace = new Workspace(console, file, room);
        json = parse(Console.displayName(file), console.read(file));
        json.allowKeys("code", "target", "attributes", "link", "device_libs", "launches");
        code = workspace.resolve(json.get("code"));
        target = json.find("target") == null ? null : json.get("target").string();
        libraries = workspace.libraries(json.find("link"), json.find("device_libs"));
        launches = json.get("launches").items().stream()
                .map(launch -> new LaunchCase(launch, workspace))
                .toList();
        if (launches.isEmpty()) {
            throw json.get("launches").error("there is no launch to run");
        }
    }

    private static Json parse(String file, byte[] bytes) {
        try {
            return JsonReader.read(file, bytes);
        } catch (InputError e) {
            FileKind kind = FileKind.of(bytes);
            throw kind == null || kind == FileKind.JSON ? e : new InputError(file, kind.report("a launch file"));
        }
    }

    /** Runs every launch, whatever became of those before it. The settings get each one's name just before it starts. */
    public List<Outcome> run(@Nullable String otherTarget, BiFunction<String, Launch, Launch> settings) {
        String wanted = otherTarget != null ? otherTarget : target;
        return runEach(wanted, image -> {
            Emulator emulator = load(codeObject(image, wanted), wanted);
            return launch -> launch.run(emulator, settings);
        });
    }

    /** Runs every launch on a real GPU. IR is compiled for that GPU, whatever target the file names. */
    public List<Outcome> run(@Nullable String otherTarget, HipDevice gpu) {
        String wanted = otherTarget != null ? otherTarget : gpu.target();
        return runEach(wanted, image -> {
            byte[] codeObject = codeObject(image, wanted);
            // HIP is given no length, so a damaged object must not reach it.
            load(codeObject, otherTarget);
            return launch -> launch.run(gpu, codeObject);
        });
    }

    /** Each image is loaded once, whether that succeeds or not. */
    private List<Outcome> runEach(
            @Nullable String wanted, Function<DeviceImage, Function<LaunchCase, Outcome>> loader) {
        Map<DeviceImage, Function<LaunchCase, Outcome>> loaded = new HashMap<>();
        List<Outcome> outcomes = new ArrayList<>();
        for (LaunchCase launch : launches) {
            DeviceImage image;
            try {
                image = imageWith(launch.kernel(), wanted);
            } catch (InputError e) {
                outcomes.add(launch.failed(e));
                continue;
            }
            if (!loaded.containsKey(image)) {
                try {
                    loaded.put(image, loader.apply(image));
                } catch (InputError e) {
                    loaded.put(image, each -> each.failed(e));
                }
            }
            outcomes.add(loaded.get(image).apply(launch));
        }
        return outcomes;
    }

    /** Joins the outcomes of a run on the emulator, of which some have a profile, with what is known of the code. */
    public ProfiledCode profiled(@Nullable String otherTarget, List<Outcome> outcomes) {
        Map<String, List<Outcome>> byKernel = new LinkedHashMap<>();
        for (int i = 0; i < outcomes.size(); i++) {
            if (outcomes.get(i).profile() != null) {
                byKernel.computeIfAbsent(launches.get(i).kernel(), _ -> new ArrayList<>())
                        .add(outcomes.get(i));
            }
        }
        String wanted = otherTarget != null ? otherTarget : target;
        DeviceImage image = imageWith(byKernel.keySet().iterator().next(), wanted);
        if (image.isCodeObject()) {
            return new ProfiledCode(code, load(image.contents(), null).target(), null, byKernel);
        }
        Report report = Explainer.explain(compiler(image.targetOr(wanted)), image.name(), image.contents(), 0, true);
        return new ProfiledCode(code, report.target(), report, byKernel);
    }

    /** The code is read once, since it may come from a pipe, or change while the launches run. */
    private DeviceImage imageWith(String kernel, @Nullable String wanted) {
        if (images == null) {
            images = new DeviceImages(code, workspace.read(json.get("code")));
        }
        return images.withKernel(kernel, wanted, "\"target\" or -mcpu");
    }

    private byte[] codeObject(DeviceImage image, @Nullable String wanted) {
        try {
            return image.isCodeObject()
                    ? image.contents()
                    : Explainer.compileWithLines(compiler(image.targetOr(wanted)), image.name(), image.contents());
        } catch (CompileException e) {
            throw InputError.worded(e.getMessage());
        }
    }

    private Emulator load(byte[] codeObject, @Nullable String wanted) {
        Emulator emulator;
        try {
            emulator = Emulator.load(codeObject);
        } catch (EmulationException e) {
            throw new InputError(code, e.reason());
        }
        if (wanted != null && !wanted.split(":", 2)[0].equals(emulator.target())) {
            throw json.get("code").error("this code object is for " + emulator.target() + ", not for " + wanted);
        }
        return emulator;
    }

    private Compiler compiler(@Nullable String wanted) {
        if (wanted == null) {
            throw json.get("code").error("this is not a code object, so 'target' must say what to compile it for");
        }
        Compiler compiler;
        try {
            compiler = Compiler.forTarget(wanted);
        } catch (IllegalArgumentException e) {
            throw json.get(wanted.equals(target) ? "target" : "code").error(String.valueOf(e.getMessage()));
        }
        Json attributes = json.find("attributes");
        if (attributes != null) {
            try {
                compiler = compiler.withAttributes(attributes.string());
            } catch (IllegalArgumentException e) {
                throw attributes.error(String.valueOf(e.getMessage()));
            }
        }
        return workspace.link(compiler, libraries);
    }
}
