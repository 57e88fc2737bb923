package wavesmith.cli.offload;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import wavesmith.isa.object.ObjectFormatException;

/** The sections of device code in a host's 64-bit, little-endian ELF file, or in an archive of those. Any other file has none. */
public final class HostFile {
    private static final String BUNDLES = ".hip_fatbin";
    private static final String NEW_DRIVERS_IR = ".llvm.offloading";
    private static final int MACHINE_AMDGPU = 224;
    private static final int PROGRAM_BITS = 1;
    private static final int HEADER_BYTES = 64;

    private record Section(String name, FileRange contents) {}

    private final List<Section> sections = new ArrayList<>();
    private boolean isNewDrivers;

    HostFile(FileRange file) {
        if (Archive.startsAt(file)) {
            Archive.forEachMember(file, (_, member) -> readSections(member));
        } else {
            readSections(file);
        }
    }

    /** Reads only the headers of a linker's input. If it cannot, it finds nothing, and leaves the file to the linker. */
    public static HostFile glanceAt(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            return new HostFile(new FileRange(
                    channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(channel.size(), Integer.MAX_VALUE))));
        } catch (IOException | ObjectFormatException _) {
            return new HostFile(new FileRange(new byte[0]));
        }
    }

    private void readSections(FileRange elf) {
        if (!elf.startsWith("\177ELF\2\1")
                || elf.size() < HEADER_BYTES
                || elf.number(18, 2) == MACHINE_AMDGPU
                || elf.number(40, 8) == 0) {
            return;
        }
        // Numbers too large for the file's header stand in that of section 0.
        FileRange table = elf.from(elf.number(40, 8));
        long count = elf.number(60, 2) != 0 ? elf.number(60, 2) : table.number(32, 8);
        long namesIndex = elf.number(62, 2) != 0xffff ? elf.number(62, 2) : table.number(40, 4);
        FileRange names = elf.from(table.number(HEADER_BYTES * namesIndex + 24, 8));
        for (long i = 0; i < count; i++) {
            FileRange header = table.part(HEADER_BYTES * i, HEADER_BYTES);
            FileRange name = names.from(header.number(0, 4));
            isNewDrivers |= name.startsWith(NEW_DRIVERS_IR + '\0');
            if (header.number(4, 4) == PROGRAM_BITS
                    && (name.startsWith(BUNDLES + '\0') || name.startsWith(OffloadBundle.MAGIC))) {
                sections.add(new Section(name.string(), elf.part(header.number(24, 8), header.number(32, 8))));
            }
        }
    }

    public boolean hasDeviceCode() {
        return !sections.isEmpty();
    }

    /** The target ids for which it holds IR that is still to be linked. */
    public List<String> unlinkedTargets() {
        return sections.stream()
                .map(section -> OffloadBundle.targetOf(section.name()))
                .filter(target -> !target.isEmpty())
                .toList();
    }

    /** Whether it has device code that only clang's new offload driver can link. */
    public boolean isNewDrivers() {
        return isNewDrivers;
    }

    /** Under -fgpu-rdc an object has a section of IR for each target. Linked code has one section of bundles. */
    List<OffloadBundle.Entry> entries() {
        List<OffloadBundle.Entry> entries = new ArrayList<>();
        for (Section section : sections) {
            if (section.name().equals(BUNDLES)) {
                entries.addAll(OffloadBundle.readAll(section.contents()));
            } else {
                entries.add(new OffloadBundle.Entry(
                        section.name().substring(OffloadBundle.MAGIC.length()),
                        section.contents().bytes()));
            }
        }
        return entries;
    }
}
