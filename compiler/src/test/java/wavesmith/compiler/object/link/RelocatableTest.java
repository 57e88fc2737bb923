package wavesmith.compiler.object.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import wavesmith.compiler.Compiler;
import wavesmith.compiler.Source;
import wavesmith.compiler.harness.Linking;
import wavesmith.emulator.Argument;
import wavesmith.emulator.EmulationException;
import wavesmith.emulator.Emulator;
import wavesmith.emulator.Launch;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.object.ObjectFormatException;
import wavesmith.isa.text.Disassembler;
import wavesmith.testing.LlvmTool;

/** Relocatable objects, as LLVM's tools, loaders and our own reader see them. */
class RelocatableTest {
    private static final String USER = """
        @visible = external addrspace(1) global i32
        @hidden = external hidden addrspace(4) constant [2 x i32]
        @absent = extern_weak addrspace(1) global i32
        @pointer = protected addrspace(1) constant ptr addrspace(1) @visible
        @table = private addrspace(4) constant [2 x i32] [i32 7, i32 8]
        @zero = weak addrspace(1) global i32 0
        declare hidden i32 @twice(i32)
        define amdgpu_kernel void @k(ptr addrspace(1) %out) {
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %address = load volatile ptr addrspace(1), ptr addrspace(1) @pointer
          %a = load i32, ptr addrspace(1) %address
          %b = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @hidden, i32 1)
          %entry = getelementptr i32, ptr addrspace(4) @table, i32 %id
          %c = load i32, ptr addrspace(4) %entry
          %d = ptrtoint ptr addrspace(1) @absent to i32
          %e = load i32, ptr addrspace(1) @zero
          %ab = add i32 %a, %b
          %cd = add i32 %c, %d
          %abcd = add i32 %ab, %cd
          %sum = add i32 %abcd, %e
          %value = call i32 @twice(i32 %sum)
          store i32 %value, ptr addrspace(1) %out
          ret void
        }
        """;
    private static final String PROVIDER = """
        @visible = addrspace(1) global i32 100
        @hidden = hidden addrspace(4) constant [2 x i32] [i32 0, i32 20]
        define hidden i32 @twice(i32 %x) noinline {
          %y = shl i32 %x, 1
          ret i32 %y
        }
        """;
    private static final String WHOLE = PROVIDER + USER.replaceAll("(?m)^(declare|.*= external).*$", "");

    private Linking linking;

    @BeforeEach
    void chooseTarget(@TempDir Path folder) {
        linking = new Linking("gfx1100", "", folder);
    }

    private static int result(byte[] code) {
        int[] out = new int[1];
        Emulator.load(code).run(Launch.of("k").global(1).local(1).arguments(Argument.buffer(out)));
        return out[0];
    }

    @Test
    void symbolsResolveAcrossObjectsOfEitherCompiler() {
        byte[] user = linking.ours(USER);
        byte[] provider = linking.ours(PROVIDER);
        assertThat(result(linking.link(user, provider))).isEqualTo(254);
        assertThat(result(linking.link(user, linking.llvms(PROVIDER)))).isEqualTo(254);
        assertThat(result(linking.link(linking.llvms(USER), provider))).isEqualTo(254);
        assertThat(result(linking.link(user, provider, linking.llvms("@zero = addrspace(1) global i32 1"))))
                .isEqualTo(256);
    }

    @Test
    void theAssemblyTextLinksToo() {
        String text = Compiler.forTarget("gfx1100").relocatable().compileToAssembly(Source.of("user.ll", USER));
        byte[] user =
                LlvmTool.MC.bytes(text.getBytes(UTF_8), "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj");
        assertThat(result(linking.link(user, linking.ours(PROVIDER)))).isEqualTo(254);
    }

    @Test
    void otherObjectsSeeTheSameSymbolsAsInLlvms() {
        for (String ir : List.of(USER, PROVIDER)) {
            assertThat(globalSymbols(linking.ours(ir))).isNotEmpty().isEqualTo(globalSymbols(linking.llvms(ir)));
        }
    }

    /** The type, binding, visibility and name of each that is an address, and whether it is defined. */
    private static List<String> globalSymbols(byte[] object) {
        return LlvmTool.READELF
                .text(object, "--symbols", "-")
                .lines()
                .map(line -> List.of(line.strip().split(" +", -1)))
                .filter(words -> words.contains("GLOBAL") || words.contains("WEAK"))
                .filter(words -> !words.contains("ABS"))
                .map(words -> words.get(7) + words.subList(3, 6) + words.get(6).equals("UND"))
                .sorted()
                .toList();
    }

    /** tinygrad loads such an object itself. */
    @Test
    void aKernelWithoutGlobalsNeedsOnlyItsDescriptorRelocated() {
        byte[] object = linking.ours("""
            define internal void @f(ptr addrspace(1) %out) noinline {
              store i32 1, ptr addrspace(1) %out
              ret void
            }
            define amdgpu_kernel void @k(ptr addrspace(1) %out) {
              call void @f(ptr addrspace(1) %out)
              ret void
            }
            """);
        String listing = LlvmTool.OBJDUMP.text(object, "--reloc", "--syms", "-");
        assertThat(listing.lines().filter(line -> line.contains("R_AMDGPU")))
                .singleElement()
                .asString()
                .matches("0+10 R_AMDGPU_REL64 +k\\+0x10");
        assertThat(listing).containsPattern("(?m)^0+ g +O \\.rodata\\s.* k\\.kd$");
        assertThat(result(object)).isEqualTo(1);
    }

    @Test
    void constructorsAndDestructorsOfAllObjectsRunInOrder() {
        byte[] first = linking.ours(constructors(1, 2));
        byte[] second = linking.llvms(constructors(3, 4));
        assertThat(trace(linking.link(first, second), "init")).isEqualTo(1234);
        assertThat(trace(linking.link(second, first), "init")).isEqualTo(3412);
        assertThat(trace(linking.link(first, second), "fini")).isEqualTo(4321);
        assertThat(trace(first, "fini")).isEqualTo(21);
    }

    @Test
    void prioritiesOrderThemAcrossObjects() {
        String odd = constructors(5, 1, 3)
                .replace("65535, ptr @f1", "101, ptr @f1")
                .replace("65535, ptr @f3", "2000, ptr @f3");
        String even =
                constructors(4, 2).replace("65535, ptr @f2", "300, ptr @f2").replace("65535", "30000");
        String text = Compiler.forTarget("gfx1100").relocatable().compileToAssembly(Source.of("odd.ll", odd));
        byte[] assembled =
                LlvmTool.MC.bytes(text.getBytes(UTF_8), "-triple=amdgcn-amd-amdhsa", "-mcpu=gfx1100", "-filetype=obj");
        assertThat(trace(linking.link(linking.ours(odd), linking.llvms(even)), "init"))
                .isEqualTo(12345);
        assertThat(trace(linking.link(linking.ours(even), assembled), "fini")).isEqualTo(54321);
        assertThat(trace(linking.ours(odd), "init")).isEqualTo(135);
        assertThat(trace(linking.llvms(odd), "fini")).isEqualTo(531);
    }

    /** Each function leaves its digit in a trace. */
    private static String constructors(int... digits) {
        StringBuilder ir = new StringBuilder();
        List<String> entries = new ArrayList<>();
        for (int digit : digits) {
            entries.add("{i32, ptr, ptr} {i32 65535, ptr @f%d, ptr null}".formatted(digit));
            ir.append("""
                define internal void @f%d() {
                  call void @llvm.amdgcn.s.sleep(i32 %d)
                  ret void
                }
                """.formatted(digit, digit));
        }
        for (String list : List.of("ctors", "dtors")) {
            ir.append("@llvm.global_%s = appending global [%d x {i32, ptr, ptr}] %s\n"
                    .formatted(list, digits.length, entries));
        }
        return ir.toString();
    }

    private static int trace(byte[] code, String kind) {
        List<String> lines = new ArrayList<>();
        Emulator.load(code)
                .run(Launch.of("amdgcn.device." + kind).global(1).local(1).trace(0, lines::add));
        return Pattern.compile("s_sleep (\\d)")
                .matcher(lines.toString())
                .results()
                .mapToInt(match -> Integer.parseInt(match.group(1)))
                .reduce(0, (number, digit) -> 10 * number + digit);
    }

    @Test
    void anUnlinkedObjectOfEitherCompilerRuns() {
        assertThat(result(linking.ours(WHOLE))).isEqualTo(254);
        assertThat(result(linking.llvms(WHOLE))).isEqualTo(254);
    }

    @Test
    void oneThatNeedsOthersIsListedAndCheckedButNotRun() {
        byte[] user = linking.ours(USER);
        assertThat(Disassembler.disassemble(CodeObject.read(user))).contains("s_swappc_b64", ".amdhsa_kernel k");
        assertThat(Emulator.load(user).check()).isEmpty();
        assertThatThrownBy(() -> result(user))
                .isInstanceOf(EmulationException.class)
                .hasMessageContaining("but does not define it");
    }

    @Test
    void aDamagedObjectIsReadOrRefused() {
        byte[] whole = linking.ours(WHOLE);
        Random random = new Random(7);
        int refused = 0;
        for (int trial = 0; trial < Integer.getInteger("trials", 500); trial++) {
            byte[] damaged = whole.clone();
            for (int i = 0; i < 3; i++) {
                damaged[random.nextInt(damaged.length)] = (byte) (random.nextBoolean() ? -1 : random.nextInt(16));
            }
            try {
                CodeObject.read(damaged);
            } catch (ObjectFormatException e) {
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }
}
