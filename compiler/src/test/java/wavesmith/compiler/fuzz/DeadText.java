package wavesmith.compiler.fuzz;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Takes out of a generated module the functions, globals and values that its kernel's effects do not depend on. */
final class DeadText {
    private static final Pattern GLOBAL = Pattern.compile("(?:(?:define internal|declare) [^@]*)?(@[\\w.]+)");
    private static final Pattern LOCAL = Pattern.compile("  (%[\\w.]+) = (?!atomicrmw|cmpxchg|call [^@]*[@%][ft])");
    private static final Pattern NAME = Pattern.compile("[@%][\\w.]+");

    private DeadText() {}

    static String removedFrom(String module) {
        List<String> definitions = new ArrayList<>();
        for (String definition : module.split("(?m)^(?=[@!]|define |declare )", -1)) {
            definitions.add(needed(definition.lines().map(line -> line + "\n").toList(), LOCAL));
        }
        return needed(definitions, GLOBAL);
    }

    /** The parts that define nothing by the pattern, with those that they refer to. */
    private static String needed(List<String> parts, Pattern defining) {
        Map<String, String> definitions = new HashMap<>();
        Deque<String> work = new ArrayDeque<>();
        for (String part : parts) {
            Matcher name = defining.matcher(part);
            if (name.lookingAt()) {
                definitions.put(name.group(1), part);
            } else {
                work.add(part);
            }
        }
        Set<String> needed = new HashSet<>();
        while (!work.isEmpty()) {
            String part = work.pop();
            if (needed.add(part)) {
                NAME.matcher(part).results().forEach(name -> work.push(definitions.getOrDefault(name.group(), "")));
            }
        }
        return parts.stream().filter(needed::contains).collect(Collectors.joining());
    }
}
