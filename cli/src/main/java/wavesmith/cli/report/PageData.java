package wavesmith.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;
import wavesmith.cli.io.JsonText;
import wavesmith.cli.launch.Outcome;
import wavesmith.cli.launch.ProfileReport;
import wavesmith.cli.launch.ProfiledCode;
import wavesmith.compiler.report.CodeLine;
import wavesmith.compiler.report.FunctionReport;
import wavesmith.compiler.report.FunctionReport.PassText;
import wavesmith.compiler.report.KernelFigures;
import wavesmith.compiler.report.Report;
import wavesmith.compiler.report.SpilledValue;
import wavesmith.emulator.Profile;
import wavesmith.isa.object.SourceLine;

/**
 * Turns a report into what the page's {@code data.js} reads. All that is long is packed, each text by itself, so that
 * the page of a large module stays small and unpacks only what is looked at.
 */
final class PageData {
    /** Higher levels take several times as long, and save little. */
    private static final int COMPRESSION_LEVEL = 4;

    private final SourceFiles sources;
    private final List<Object> files = new ArrayList<>();
    private final Map<String, Integer> fileNumbers = new HashMap<>();
    private final List<String> foundFiles = new ArrayList<>();

    PageData(SourceFiles sources) {
        this.sources = sources;
    }

    List<String> foundFiles() {
        return foundFiles;
    }

    /** Of a code object nothing is known but its launches. */
    Map<String, @Nullable Object> of(ProfiledCode code) {
        Report report = code.report();
        Map<String, Map<String, @Nullable Object>> byName = new LinkedHashMap<>();
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        if (report != null) {
            report.functions().forEach(function -> byName.put(function.name(), function(function)));
            json.put("isBitcode", report.isBitcode());
            json.put("ir", pack(report.ir()));
        }
        code.launches().forEach((kernel, outcomes) -> {
            List<Object> launches = new ArrayList<>();
            outcomes.forEach(outcome -> launches.add(launch(outcome)));
            Map<String, @Nullable Object> function = byName.computeIfAbsent(kernel, _ -> new LinkedHashMap<>());
            function.put("name", kernel);
            function.put("launches", launches);
        });
        json.put("file", code.file());
        json.put("target", code.target());
        json.put("meanings", new TreeMap<>(ProfileReport.MEANINGS));
        json.put("files", files);
        json.put("functions", List.copyOf(byName.values()));
        return json;
    }

    private Map<String, @Nullable Object> launch(Outcome outcome) {
        Profile profile = Objects.requireNonNull(outcome.profile());
        for (Profile.Cost cost : profile.instructions()) {
            String line = cost.line();
            if (line != null) {
                fileNumbers.computeIfAbsent(line.substring(0, line.lastIndexOf(':')), this::addFile);
            }
        }
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", outcome.name());
        json.put("hasFailed", outcome.error() != null);
        json.put("cycles", outcome.cycles());
        json.put("executed", outcome.instructions());
        json.put("limitedBy", ProfileReport.limit(profile));
        json.put("profile", pack(JsonText.compact(ProfileReport.json(profile))));
        return json;
    }

    private Map<String, @Nullable Object> function(FunctionReport function) {
        KernelFigures kernel = function.kernel();
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("name", function.name());
        json.put("instructions", function.instructions());
        json.put("spillCount", function.spills().size());
        json.put("kernel", kernel == null ? null : FiguresJson.kernel(function, kernel));
        json.put("verdict", Verdict.of(function));
        json.put("code", pack(JsonText.compact(code(function))));
        json.put("passes", passes(function.passes()));
        return json;
    }

    /** Each property of the lines is one array. */
    private Map<String, @Nullable Object> code(FunctionReport function) {
        List<CodeLine> code = function.code();
        List<Object> texts = new ArrayList<>();
        List<Object> places = new ArrayList<>();
        for (CodeLine line : code) {
            texts.add(line.text());
            places.add(source(line.provenance().source()));
        }
        List<Object> spills = new ArrayList<>();
        function.spills().forEach(spill -> spills.add(spill(spill)));
        Map<String, @Nullable Object> live = new LinkedHashMap<>();
        live.put("VGPR", code.stream().map(CodeLine::vgprs).toList());
        live.put("AGPR", code.stream().map(CodeLine::agprs).toList());
        live.put("SGPR", code.stream().map(CodeLine::sgprs).toList());
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("text", texts);
        json.put("address", code.stream().map(CodeLine::address).toList());
        json.put("ir", code.stream().map(line -> line.provenance().irLine()).toList());
        json.put("source", places);
        json.put("depth", code.stream().map(CodeLine::loopDepth).toList());
        json.put("live", live);
        json.put("spills", spills);
        return json;
    }

    private Map<String, @Nullable Object> spill(SpilledValue spill) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("kind", spill.kind().name());
        json.put("registers", spill.registers());
        json.put("ir", spill.provenance().irLine());
        json.put("source", source(spill.provenance().source()));
        json.put("home", spill.home().name());
        json.put("cause", spill.cause().name());
        json.put("place", spill.place());
        json.put("pressure", spill.pressure());
        json.put("capacity", spill.capacity());
        json.put("nextUse", spill.nextUse());
        json.put("stores", spill.stores());
        json.put("reloads", spill.reloads());
        return json;
    }

    private List<Object> source(List<SourceLine> lines) {
        List<Object> chain = new ArrayList<>(lines.size());
        for (SourceLine line : lines) {
            Map<String, @Nullable Object> json = new LinkedHashMap<>();
            json.put("file", fileNumbers.computeIfAbsent(line.path(), this::addFile));
            json.put("line", line.line());
            chain.add(json);
        }
        return chain;
    }

    private int addFile(String path) {
        String text = sources.find(path);
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("path", path);
        json.put("text", pack(text));
        files.add(json);
        if (text != null) {
            foundFiles.add(path);
        }
        return files.size() - 1;
    }

    /** A pass that changed nothing has no text of its own, and neither has one that was left out. */
    private static List<Object> passes(List<PassText> passes) {
        List<Object> all = new ArrayList<>();
        String previous = null;
        for (PassText pass : passes) {
            String text = pass.text();
            boolean isSame = text != null && text.equals(previous);
            Map<String, @Nullable Object> json = new LinkedHashMap<>();
            json.put("name", pass.pass());
            json.put("lines", text == null ? 0 : text.lines().count());
            json.put("isSame", isSame);
            json.put("text", isSame ? null : pack(text));
            all.add(json);
            previous = text;
        }
        return all;
    }

    private static @Nullable String pack(@Nullable String text) {
        if (text == null) {
            return null;
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (Deflater deflater = new Deflater(COMPRESSION_LEVEL);
                OutputStream out = new DeflaterOutputStream(packed, deflater)) {
            out.write(text.getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(packed.toByteArray());
    }
}
