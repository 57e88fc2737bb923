package wavesmith.generator.rules;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules of a file and of those that it includes, in order. */
public final class RuleFile {
    private static final Pattern ALTERNATIVES = Pattern.compile("\\{([^{}]*,[^{}]*)}");
    private static final Pattern COMMENT = Pattern.compile("(^| )#( .*|$)");

    private final Map<String, RuleOperation> operations;
    private final List<Path> files = new ArrayList<>();
    private final List<String> imports = new ArrayList<>();
    private final List<Rule> rules = new ArrayList<>();
    private String base = "";
    private String context = "Function";

    private RuleFile(Map<String, RuleOperation> operations) {
        this.operations = operations;
    }

    /** Reads a file of a module. Throws {@link IllegalArgumentException}, naming file and line, if it is faulty. */
    public static RuleFile read(Path module, Path file) throws IOException {
        RuleFile result =
                new RuleFile(RuleOperation.readAll(module.resolve("src/main/java/wavesmith/compiler/ir/Op.java")));
        result.include(file);
        Shadowing.check(result.rules);
        return result;
    }

    /** The class that the matcher extends; empty for a file that is only there to be included. */
    String base() {
        return base;
    }

    /** The type of what the constructor takes, and hands on to the base class. */
    String context() {
        return context;
    }

    List<String> imports() {
        return imports;
    }

    /** This file and those that it includes. */
    List<Path> files() {
        return files;
    }

    public List<Rule> rules() {
        return rules;
    }

    private void include(Path file) throws IOException {
        files.add(file);
        List<String> lines = Files.readAllLines(file);
        int next = 0;
        while (next < lines.size()) {
            String location = file.getFileName() + ":" + (next + 1);
            StringBuilder entry = new StringBuilder(withoutComment(lines.get(next++)));
            while (next < lines.size() && lines.get(next).startsWith(" ")) {
                entry.append(' ').append(withoutComment(lines.get(next++)));
            }
            String text = entry.toString().strip();
            if (text.startsWith("include ")) {
                include(included(location, file, text.substring("include ".length())));
            } else if (text.startsWith("extends ")) {
                String[] names = text.substring("extends ".length()).split(" with ", 2);
                base = names[0].strip();
                context = names.length > 1 ? names[1].strip() : context;
            } else if (text.startsWith("import ")) {
                imports.add(text);
            } else if (!text.isEmpty()) {
                addRules(location, text);
            }
        }
    }

    private Path included(String location, Path file, String name) {
        Path other = file.resolveSibling(name.strip() + ".rules");
        if (!Files.isRegularFile(other) || files.contains(other)) {
            throw new IllegalArgumentException(location + ": " + other.getFileName() + " is missing or included twice");
        }
        return other;
    }

    /** A '#' inside parentheses is a pattern for any constant. */
    private static String withoutComment(String line) {
        Matcher comment = COMMENT.matcher(line);
        for (int from = 0; from <= line.length() && comment.find(from); from = comment.start() + 2) {
            String code = line.substring(0, comment.start());
            if (code.replace("(", "").length() >= code.replace(")", "").length()) {
                return code.strip();
            }
        }
        return line.strip();
    }

    private void addRules(String location, String text) {
        try {
            for (String expanded : expand(text)) {
                rules.add(RuleParser.parse(operations, location, rules.size(), expanded));
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(location + ": " + e.getMessage(), e);
        }
    }

    /** One text for each position in the lists of alternatives. */
    private static List<String> expand(String text) {
        List<Integer> counts = ALTERNATIVES
                .matcher(text)
                .results()
                .map(list -> list.group(1).split(",", -1).length)
                .distinct()
                .toList();
        if (counts.size() > 1) {
            throw new IllegalArgumentException("the lists of alternatives differ in length");
        }
        List<String> texts = new ArrayList<>();
        for (int i = 0; i < (counts.isEmpty() ? 1 : counts.getFirst()); i++) {
            int chosen = i;
            texts.add(ALTERNATIVES
                    .matcher(text)
                    .replaceAll(list -> Matcher.quoteReplacement(
                            list.group(1).split(",", -1)[chosen].strip())));
        }
        return texts;
    }
}
