package wavesmith.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.isa.Target;
import wavesmith.isa.object.CodeObject;
import wavesmith.isa.text.Assembler;
import wavesmith.testing.LlvmTool;

class DebugLinesTest {
    private static final String IR = """
        target triple = "amdgcn-amd-amdhsa"

        define amdgpu_kernel void @plain(ptr addrspace(1) %p) {
          store i8 1, ptr addrspace(1) %p
          ret void
        }

        define internal float @undescribed(float %x) alwaysinline {
          %y = call float @llvm.floor.f32(float %x)
          ret float %y
        }

        define amdgpu_kernel void @first(ptr addrspace(1) inreg %p) !dbg !4 {
          %id = call i32 @llvm.amdgcn.workitem.id.x(), !dbg !10
          %at = getelementptr float, ptr addrspace(1) %p, i32 %id, !dbg !10
          %a = load float, ptr addrspace(1) %at, !dbg !10
          %b = call float @llvm.amdgcn.rcp.f32(float %a), !dbg !11
          %c = call float @llvm.amdgcn.rsq.f32(float %b), !dbg !12
          %d = call float @llvm.amdgcn.fract.f32(float %c), !dbg !13
          %e = call float @undescribed(float %d), !dbg !DILocation(line: 15, column: 2, scope: !4)
          %f = call float @llvm.amdgcn.sin.f32(float %e)
          store float %f, ptr addrspace(1) %at, !dbg !15
          ret void, !dbg !15
        }

        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!1}
        !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
        !1 = !{i32 2, !"Debug Info Version", i32 3}
        !2 = !DIFile(filename: "k\\C3\\A9 \\22.cl", directory: "/src")
        !3 = !DIFile(filename: "/include/math.h", directory: "/src")
        !4 = distinct !DISubprogram(name: "first", spFlags: DISPFlagDefinition | DISPFlagOptimized, file: !2, line: 8,
             type: !5, scopeLine: 9, unit: !0)
        !5 = !DISubroutineType(types: !{})
        !6 = distinct !DISubprogram(name: "inverse", file: !3, line: 99, type: !5, spFlags: DISPFlagDefinition, unit: !0)
        !7 = distinct !DILexicalBlock(scope: !4, file: !2, line: 12, column: 3)
        !8 = !DILexicalBlockFile(scope: !7, file: !3, discriminator: 0)
        !10 = !DILocation(line: 10, column: 7, scope: !7)
        !11 = !DILocation(line: 100, column: 5, scope: !6, inlinedAt: !14)
        !12 = !DILocation(line: 0, scope: !6, inlinedAt: !14)
        !13 = !DILocation(line: 200, scope: !8)
        !14 = distinct !DILocation(line: 11, column: 9, scope: !4)
        !15 = !DILocation(line: 16, column: 1, scope: !4)
        """;

    private static final String OWN = "/src/ké \".cl";

    private static byte[] compile(String target, String ir) {
        return Compiler.forTarget(target).compile(Source.of("a.ll", ir)).codeObject();
    }

    /** Each instruction as "LINE MNEMONIC", with the line that llvm-objdump last showed before it. */
    private static List<String> listing(byte[] object) {
        List<String> instructions = new ArrayList<>();
        String place = "none";
        for (String line : LlvmTool.OBJDUMP.text(object, "-dl", "-").split("\n", -1)) {
            if (line.matches("; .*:\\d+")) {
                place = line.substring(2);
            } else if (line.startsWith("\t")) {
                instructions.add(place + " " + line.strip().split("_e32|_e64| ", 2)[0]);
            }
        }
        return instructions;
    }

    private static void assertLlvmSeesTheLines(byte[] object) {
        assertThat(LlvmTool.DWARFDUMP.text(object, "--verify", "-"))
                .contains("No errors")
                .doesNotContain("warning");
        assertThat(listing(object))
                .containsSubsequence(
                        "/include/math.h:100 v_rcp_f32",
                        OWN + ":11 v_rsq_f32",
                        "/include/math.h:200 v_fract_f32",
                        OWN + ":15 v_floor_f32",
                        OWN + ":16 s_endpgm")
                .anyMatch(line -> line.startsWith(OWN + ":9 s_load"))
                .anyMatch(line -> line.startsWith(OWN + ":10 global_load"))
                .anyMatch(line -> line.startsWith("/include/math.h:100 s_wait"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gfx942", "gfx1100"})
    void everyKindOfOutputHasThem(String target) {
        byte[] object = compile(target, IR);
        assertLlvmSeesTheLines(object);
        assertThat(listing(object).getFirst()).startsWith("none ");

        Compiler compiler = Compiler.forTarget(target);
        assertLlvmSeesTheLines(
                compiler.relocatable().compile(Source.of("a.ll", IR)).codeObject());

        String assembly = compiler.compileToAssembly(Source.of("a.ll", IR));
        byte[] rebuilt = LlvmTool.assemble(target, assembly);
        assertLlvmSeesTheLines(rebuilt);
        assertThat(listing(rebuilt)).isEqualTo(listing(object));
        assertThat(new Assembler(Target.parse(target)).assemble(assembly)).isEqualTo(object);
    }

    @Test
    void aLinkerKeepsTheTablesOfTwoObjectsApart(@TempDir Path folder) throws IOException {
        Compiler compiler = Compiler.forTarget("gfx1100").relocatable();
        String other =
                IR.replace("@first", "@second").replace("@plain", "@other").replace("math.h", "other.h");
        Path before = Files.write(
                folder.resolve("b.o"),
                compiler.compile(Source.of("b.ll", other)).codeObject());
        byte[] after = compiler.compile(Source.of("a.ll", IR)).codeObject();
        byte[] linked = LlvmTool.LLD.bytes(after, "-shared", before.toString(), "/dev/stdin", "-o", "-");
        assertLlvmSeesTheLines(linked);
        assertThat(listing(linked))
                .containsSubsequence("/include/other.h:100 v_rcp_f32", "/include/math.h:100 v_rcp_f32");
    }

    @Test
    void bitcodeGivesTheSameBytes() {
        byte[] bitcode = LlvmTool.AS.bytes(IR.getBytes(UTF_8), "-o", "-");
        assertThat(Compiler.forTarget("gfx1100")
                        .compile(Source.of("a.bc", bitcode))
                        .codeObject())
                .isEqualTo(compile("gfx1100", IR));
    }

    @Test
    void theCodeIsTheSameWithout() {
        CodeObject with = CodeObject.read(compile("gfx1201", IR));
        CodeObject without = CodeObject.read(compile("gfx1201", IR.replaceAll(",? !dbg !(\\d+|DILocation.*)", "")));
        assertThat(with.load(0)).hasSameSizeAs(without.load(0));
        CodeObject.Range code = with.codeRanges().getFirst();
        assertThat(with.bytes(code.address(), code.size())).isEqualTo(without.bytes(code.address(), code.size()));
        assertThat(with.lines().size()).isPositive();
        assertThat(without.lineSections()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
        scope: !6, inlinedAt: !14)        # scope: !11, inlinedAt: !11)
        line: 11, column: 9, scope: !4    # line: 0, scope: !4, inlinedAt: !12
        line: 100                         # line: 99999999999999999999999
        line: 100                         # line: -1
        line: 100                         # line: ~ ? `
        line: 100, column: 5, scope: !6   # scope: !777
        line: 100, column: 5, scope: !6   # line: 100, scope: null
        "/include/math.h"                 # "\\00"
        !11 = !DILocation                 # !11 = !DIOther
        """)
    void malformedDebugInformationCostsOnlyItsOwnLines(String sound, String malformed) {
        assertThat(IR).contains(sound);
        CodeObject object = CodeObject.read(compile("gfx1100", IR.replace(sound, malformed)));
        assertThat(String.valueOf(object.lines().line(0))).isEqualTo(OWN + ":9");
    }
}
