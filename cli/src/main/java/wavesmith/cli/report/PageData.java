package wavesmith.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.stream.JsonWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import org.jspecify.annotations.Nullable;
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
    private final JsonArray files = new JsonArray();
    private final Map<String, Integer> fileNumbers = new HashMap<>();
    private final List<String> foundFiles = new ArrayList<>();

    PageData(SourceFiles sources) {
        this.sources = sources;
    }

    List<String> foundFiles() {
        return foundFiles;
    }

    /** Of a code object nothing is known but its launches. */
    JsonObject of(ProfiledCode code) {
        Report report = code.report();
        Map<String, JsonObject> byName = new LinkedHashMap<>();
        JsonObject json = new JsonObject();
        if (report != null) {
            report.functions().forEach(function -> byName.put(function.name(), function(function)));
            json.addProperty("isBitcode", report.isBitcode());
            json.addProperty("ir", pack(report.ir()));
        }
        code.launches().forEach((kernel, outcomes) -> {
            JsonArray launches = new JsonArray();
            outcomes.forEach(outcome -> launches.add(launch(outcome)));
            JsonObject function = byName.computeIfAbsent(kernel, _ -> new JsonObject());
            function.addProperty("name", kernel);
            function.add("launches", launches);
        });
        JsonArray functions = new JsonArray();
        byName.values().forEach(functions::add);
        JsonObject meanings = new JsonObject();
        new TreeMap<>(ProfileReport.MEANINGS).forEach(meanings::addProperty);
        json.addProperty("file", code.file());
        json.addProperty("target", code.target());
        json.add("meanings", meanings);
        json.add("files", files);
        json.add("functions", functions);
        return json;
    }

    private JsonObject launch(Outcome outcome) {
        Profile profile = Objects.requireNonNull(outcome.profile());
        for (Profile.Cost cost : profile.instructions()) {
            String line = cost.line();
            if (line != null) {
                fileNumbers.computeIfAbsent(line.substring(0, line.lastIndexOf(':')), this::addFile);
            }
        }
        StringWriter text = new StringWriter();
        try {
            ProfileReport.write(profile, new JsonWriter(text));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        JsonObject json = new JsonObject();
        json.addProperty("name", outcome.name());
        json.addProperty("hasFailed", outcome.error() != null);
        json.addProperty("cycles", outcome.cycles());
        json.addProperty("executed", outcome.instructions());
        json.addProperty("limitedBy", ProfileReport.limit(profile));
        json.addProperty("profile", pack(text.toString()));
        return json;
    }

    private JsonObject function(FunctionReport function) {
        KernelFigures kernel = function.kernel();
        JsonArray verdict = new JsonArray();
        Verdict.of(function).forEach(verdict::add);
        JsonObject json = new JsonObject();
        json.addProperty("name", function.name());
        json.addProperty("instructions", function.instructions());
        json.addProperty("spillCount", function.spills().size());
        json.add("kernel", kernel == null ? JsonNull.INSTANCE : FiguresJson.kernel(function, kernel));
        json.add("verdict", verdict);
        json.addProperty("code", pack(code(function).toString()));
        json.add("passes", passes(function.passes()));
        return json;
    }

    /** Each property of the lines is one array. */
    private JsonObject code(FunctionReport function) {
        List<CodeLine> code = function.code();
        JsonArray texts = new JsonArray();
        JsonArray places = new JsonArray();
        for (CodeLine line : code) {
            texts.add(line.text());
            places.add(source(line.provenance().source()));
        }
        JsonArray spills = new JsonArray();
        function.spills().forEach(spill -> spills.add(spill(spill)));
        JsonObject live = new JsonObject();
        live.add("VGPR", column(code, CodeLine::vgprs));
        live.add("AGPR", column(code, CodeLine::agprs));
        live.add("SGPR", column(code, CodeLine::sgprs));
        JsonObject json = new JsonObject();
        json.add("text", texts);
        json.add("address", column(code, CodeLine::address));
        json.add("ir", column(code, line -> line.provenance().irLine()));
        json.add("source", places);
        json.add("depth", column(code, CodeLine::loopDepth));
        json.add("live", live);
        json.add("spills", spills);
        return json;
    }

    private JsonObject spill(SpilledValue spill) {
        JsonObject json = new JsonObject();
        json.addProperty("kind", spill.kind().name());
        json.addProperty("registers", spill.registers());
        json.addProperty("ir", spill.provenance().irLine());
        json.add("source", source(spill.provenance().source()));
        json.addProperty("home", spill.home().name());
        json.addProperty("cause", spill.cause().name());
        json.addProperty("place", spill.place());
        json.addProperty("pressure", spill.pressure());
        json.addProperty("capacity", spill.capacity());
        json.addProperty("nextUse", spill.nextUse());
        json.add("stores", column(spill.stores(), Integer::intValue));
        json.add("reloads", column(spill.reloads(), Integer::intValue));
        return json;
    }

    private static <T> JsonArray column(List<T> rows, ToIntFunction<T> property) {
        JsonArray column = new JsonArray(rows.size());
        rows.forEach(row -> column.add(property.applyAsInt(row)));
        return column;
    }

    private JsonArray source(List<SourceLine> lines) {
        JsonArray chain = new JsonArray(lines.size());
        for (SourceLine line : lines) {
            JsonObject json = new JsonObject();
            json.addProperty("file", fileNumbers.computeIfAbsent(line.path(), this::addFile));
            json.addProperty("line", line.line());
            chain.add(json);
        }
        return chain;
    }

    private int addFile(String path) {
        String text = sources.find(path);
        JsonObject json = new JsonObject();
        json.addProperty("path", path);
        json.addProperty("text", pack(text));
        files.add(json);
        if (text != null) {
            foundFiles.add(path);
        }
        return files.size() - 1;
    }

    /** A pass that changed nothing has no text of its own, and neither has one that was left out. */
    private static JsonElement passes(List<PassText> passes) {
        JsonArray all = new JsonArray();
        String previous = null;
        for (PassText pass : passes) {
            String text = pass.text();
            boolean isSame = text != null && text.equals(previous);
            JsonObject json = new JsonObject();
            json.addProperty("name", pass.pass());
            json.addProperty("lines", text == null ? 0 : text.lines().count());
            json.addProperty("isSame", isSame);
            json.addProperty("text", isSame ? null : pack(text));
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
