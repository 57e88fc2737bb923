package wavesmith.cli.cc;

import java.util.ArrayList;
import java.util.List;
import wavesmith.cli.offload.OffloadBundle;

/** One command of the clang driver's plan. */
record Job(List<String> words) {
    static final String BUNDLE_FLAG = "-fcuda-include-gpubinary";

    String program() {
        return words.getFirst();
    }

    boolean has(String flag) {
        return words.contains(flag);
    }

    /** The word after each use of a flag. */
    List<String> values(String flag) {
        List<String> values = new ArrayList<>();
        for (int i = 1; i + 1 < words.size(); i++) {
            if (words.get(i).equals(flag)) {
                values.add(words.get(++i));
            }
        }
        return values;
    }

    /** The word after the last use of a flag, or an empty string. */
    String value(String flag) {
        List<String> values = values(flag);
        return values.isEmpty() ? "" : values.getLast();
    }

    /** The rest of each word that starts with a prefix. */
    List<String> joinedValues(String prefix) {
        return words.stream()
                .filter(word -> word.startsWith(prefix))
                .map(word -> word.substring(prefix.length()))
                .toList();
    }

    Job withValue(String flag, String value) {
        List<String> changed = new ArrayList<>(words);
        changed.set(words.lastIndexOf(flag) + 1, value);
        return new Job(changed);
    }

    /** The input of a front end or an assembler. */
    String input() {
        return words.getLast();
    }

    /** The output, or an empty string. */
    String output() {
        List<String> joined = joinedValues("-output=");
        return joined.isEmpty() ? value("-o") : joined.getLast();
    }

    boolean isFrontEnd() {
        return words.size() > 1 && words.get(1).equals("-cc1");
    }

    boolean isAssembler() {
        return words.size() > 1 && words.get(1).equals("-cc1as");
    }

    boolean isDeviceLink() {
        return value("-m").equals("elf64_amdgpu");
    }

    boolean isForDevice() {
        return isDeviceLink()
                || has("-fcuda-is-device")
                || has("-fopenmp-is-target-device")
                || value("-triple").startsWith("amdg");
    }

    /** Whether it puts code objects into a plain bundle, the kind that a host object embeds. */
    boolean bundlesCodeObjects() {
        return has("-type=o")
                && has("-bundle-align=" + OffloadBundle.ALIGNMENT)
                && !has("--compress")
                && !has("-compress");
    }

    /** As clang's -v shows it, which CMake reads. */
    @Override
    public String toString() {
        return " \"" + program() + "\" " + Quoting.join(words.subList(1, words.size()));
    }
}
