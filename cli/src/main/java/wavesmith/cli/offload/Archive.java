package wavesmith.cli.offload;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import wavesmith.isa.object.ObjectFormatException;

/** Reads static libraries in the format of GNU's and LLVM's {@code ar}. */
public final class Archive {
    private static final String MAGIC = "!<arch>\n";
    private static final int HEADER_BYTES = 60;

    /** A file in an archive. */
    public record Member(String name, byte[] contents) {}

    private Archive() {}

    static boolean startsAt(FileRange file) {
        return file.startsWith(MAGIC);
    }

    /** The files in an archive, or else the file itself. */
    public static List<Member> unpack(String name, byte[] contents) {
        FileRange file = new FileRange(contents);
        if (!startsAt(file)) {
            return List.of(new Member(name, contents));
        }
        List<Member> members = new ArrayList<>();
        forEachMember(file, (inner, member) -> members.add(new Member(inner, member.bytes())));
        return members;
    }

    static void forEachMember(FileRange file, BiConsumer<String, FileRange> action) {
        FileRange longNames = file.part(0, 0);
        for (long at = MAGIC.length(); at < file.size(); ) {
            String name = file.part(at, 16).text().strip();
            FileRange contents =
                    file.part(at + HEADER_BYTES, decimal(file.part(at + 48, 10).text()));
            at += HEADER_BYTES + contents.size() + contents.size() % 2;
            if (name.equals("//")) {
                longNames = contents;
            } else if (name.matches("/\\d+")) {
                FileRange rest = longNames.from(decimal(name.substring(1)));
                action.accept(rest.part(0, Math.min(rest.size(), 256)).text().split("/\n", 2)[0], contents);
            } else if (!name.startsWith("/")) {
                action.accept(name.split("/", 2)[0], contents);
            }
        }
    }

    private static long decimal(String field) {
        if (!field.strip().matches("\\d+")) {
            throw new ObjectFormatException("the archive is damaged: a member's header lacks a number");
        }
        return Long.parseLong(field.strip());
    }
}
