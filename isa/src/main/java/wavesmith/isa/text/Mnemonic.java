package wavesmith.isa.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.isa.Encoding;
import wavesmith.isa.Opcode;
import wavesmith.isa.Target;

/**
 * What the first word of an instruction says. Any generation's spelling of an opcode is understood on all targets.
 *
 * @param encodings those that the word's suffix allows, shortest first
 */
record Mnemonic(Opcode opcode, List<Encoding> encodings) {
    private record Ending(String text, List<Encoding> encodings) {}

    private static final String DUAL_PREFIX = "v_dual_";
    private static final List<Ending> ENDINGS = List.of(
            new Ending("_e64_dpp", List.of(Encoding.E64_DPP16, Encoding.E64_DPP8)),
            new Ending("_dpp", List.of(Encoding.DPP16, Encoding.DPP8, Encoding.E64_DPP16, Encoding.E64_DPP8)),
            new Ending("_sdwa", List.of(Encoding.SDWA)),
            new Ending("_e32", List.of(Encoding.E32)),
            new Ending("_e64", List.of(Encoding.E64)),
            new Ending(
                    "",
                    List.of(
                            Encoding.FIXED,
                            Encoding.E32,
                            Encoding.E64,
                            Encoding.DPP16,
                            Encoding.DPP8,
                            Encoding.E64_DPP16,
                            Encoding.E64_DPP8,
                            Encoding.SDWA)));

    private static final Map<String, List<Opcode>> SPELLINGS = spellings();

    private static Map<String, List<Opcode>> spellings() {
        Map<String, List<Opcode>> spellings = HashMap.newHashMap(2 * Opcode.count());
        for (int id = 0; id < Opcode.count(); id++) {
            for (String spelling : Opcode.of(id).mnemonics()) {
                List<Opcode> opcodes = new ArrayList<>(spellings.getOrDefault(spelling, List.of()));
                opcodes.add(Opcode.of(id));
                spellings.put(spelling, opcodes);
            }
        }
        return spellings;
    }

    static Mnemonic of(Target target, String written, TextPosition start) {
        if (written.isEmpty()) {
            throw start.error("expected an instruction");
        }
        String word = written.toLowerCase(Locale.ROOT);
        if (word.startsWith(DUAL_PREFIX)) {
            return of(
                    target,
                    "v_" + word.substring(DUAL_PREFIX.length()),
                    List.of(Encoding.DUAL, Encoding.WIDE_DUAL),
                    written,
                    start);
        }
        int index = 0;
        while (!word.endsWith(ENDINGS.get(index).text)) {
            index++;
        }
        Ending ending = ENDINGS.get(index);
        return of(target, word.substring(0, word.length() - ending.text.length()), ending.encodings, written, start);
    }

    private static Mnemonic of(Target target, String name, List<Encoding> wanted, String written, TextPosition start) {
        Mnemonic mnemonic = find(target, name, wanted);
        if (mnemonic != null) {
            return mnemonic;
        }
        boolean isKnown = SPELLINGS.containsKey(name);
        for (String meaning : MnemonicAliases.meanings(name)) {
            mnemonic = find(target, meaning, wanted);
            if (mnemonic != null) {
                return mnemonic;
            }
            isKnown |= SPELLINGS.containsKey(meaning);
        }
        throw start.error(isKnown ? target + " does not have " + written : "unknown instruction '" + written + "'");
    }

    private static @Nullable Mnemonic find(Target target, String name, List<Encoding> wanted) {
        for (Opcode opcode : meanings(target, name)) {
            List<Encoding> encodings = new ArrayList<>();
            for (Encoding encoding : wanted) {
                if (target.has(opcode, encoding)) {
                    encodings.add(encoding);
                }
            }
            if (!encodings.isEmpty()) {
                return new Mnemonic(opcode, encodings);
            }
        }
        return null;
    }

    /** Some names have changed their meaning, and then the target's own holds. */
    private static List<Opcode> meanings(Target target, String name) {
        List<Opcode> all = SPELLINGS.getOrDefault(name, List.of());
        if (all.size() < 2) {
            return all;
        }
        List<Opcode> own = new ArrayList<>(all);
        own.removeIf(opcode -> !target.has(opcode) || !opcode.mnemonic(target).equals(name));
        return own.isEmpty() ? all : own;
    }
}
