package wavesmith.compiler.abi;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import wavesmith.compiler.harness.Execution;

/** Tail calls and allocations at run time, in lanes that go different ways. Stack that is not given back runs out. */
@ParameterizedClass
@ValueSource(strings = {"gfx900", "gfx942", "gfx1030", "gfx1201"})
class StackDepthTest {
    private static final int LANES = 70;

    /** Its return address waits in a lane of a register, which it saves in all lanes, at the top of the stack. */
    private static final String SCRIBBLE = """
        define internal void @fill(ptr addrspace(5) %p) noinline {
          store volatile <8 x i32> splat (i32 -1), ptr addrspace(5) %p, align 4
          ret void
        }
        define internal void @scribble() noinline {
          %p = alloca <8 x i32>, align 4, addrspace(5)
          call void @fill(ptr addrspace(5) %p)
          ret void
        }
        """;

    @Parameter
    String target;

    private void assertGives(String ir, IntUnaryOperator expected) {
        assertThat(Execution.values(ir, target, LANES))
                .isEqualTo(IntStream.range(0, LANES).map(expected).toArray());
    }

    @Test
    void lanesLeaveMutualTailCallsOneByOne() {
        String step = """
            define internal i32 @%s(i32 %%n, i32 %%sum) noinline {
              %%slot = alloca [50 x i32], addrspace(5)
              store volatile i32 %%n, ptr addrspace(5) %%slot
              %%done = icmp eq i32 %%n, 0
              br i1 %%done, label %%end, label %%more
            end:
              ret i32 %%sum
            more:
              %%id = call i32 @llvm.amdgcn.workitem.id.x()
              %%m = sub i32 %%n, 1
              %%s = add i32 %%sum, %s
              %%r = musttail call i32 @%s(i32 %%m, i32 %%s)
              ret i32 %%r
            }
            """;
        assertGives(
                step.formatted("even", "%id", "odd") + step.formatted("odd", "1", "even") + """
            define i32 @f(i32 %lane) {
              %own = mul i32 %lane, 6
              %n = add i32 %own, 400
              %r = call i32 @even(i32 %n, i32 0)
              ret i32 %r
            }
            """,
                lane -> (200 + 3 * lane) * (lane + 1));
    }

    /** An interpreter: each lane has a program of its own, in the bits of its number. */
    @Test
    void eachLaneHasItsOwnCallees() {
        String handler = """
            define internal i32 @%s(i32 %%n, i32 %%lane, i32 %%x) {
              %%y = %s
              %%done = icmp eq i32 %%n, 0
              br i1 %%done, label %%end, label %%more
            end:
              ret i32 %%y
            more:
              %%m = sub i32 %%n, 1
              %%place = and i32 %%m, 7
              %%bits = lshr i32 %%lane, %%place
              %%bit = and i32 %%bits, 1
              %%entry = getelementptr ptr, ptr addrspace(4) @handlers, i32 %%bit
              %%next = load ptr, ptr addrspace(4) %%entry
              %%r = musttail call i32 %%next(i32 %%m, i32 %%lane, i32 %%y)
              ret i32 %%r
            }
            """;
        String ir = handler.formatted("plus", "add i32 %x, %n") + handler.formatted("times", "mul i32 %x, 3") + """
            @handlers = internal addrspace(4) constant [2 x ptr] [ptr @plus, ptr @times]
            define i32 @f(i32 %lane) {
              %few = and i32 %lane, 35
              %r = call i32 @plus(i32 1100, i32 %few, i32 %lane)
              ret i32 %r
            }
            """;
        assertGives(ir, lane -> {
            int x = lane + 1100;
            for (int n = 1099; n >= 0; n--) {
                x = ((lane & 35) >> (n & 7) & 1) == 0 ? x + n : x * 3;
            }
            return x;
        });
    }

    /** Each call turns a vector that ends on the stack by one place, and swaps two structs that are passed by value. */
    @Test
    void argumentsAndResultsInMemoryTakeThePlaceOfTheCallersOwn() {
        String turn =
                IntStream.range(0, 40).mapToObj(i -> "i32 " + (i + 1) % 40).collect(Collectors.joining(", "));
        String ir = """
            define internal <40 x i32> @turn(i32 inreg %step, i32 %n, <40 x i32> %v,
                ptr addrspace(5) byval([5 x i32]) %a, ptr addrspace(5) byval([5 x i32]) %b) noinline {
              %done = icmp eq i32 %n, 0
              br i1 %done, label %end, label %more
            end:
              %x = load i32, ptr addrspace(5) %a
              %y = add i32 %x, %step
              %last = insertelement <40 x i32> %v, i32 %y, i32 39
              ret <40 x i32> %last
            more:
              %m = sub i32 %n, 1
              %next = add i32 %step, 1000
              %w = shufflevector <40 x i32> %v, <40 x i32> poison, <40 x i32> <TURN>
              %r = musttail call <40 x i32> @turn(i32 inreg %next, i32 %m, <40 x i32> %w,
                  ptr addrspace(5) byval([5 x i32]) %b, ptr addrspace(5) byval([5 x i32]) %a)
              ret <40 x i32> %r
            }
            define i32 @f(i32 %lane) {
              %a = alloca [5 x i32], addrspace(5)
              %b = alloca [5 x i32], addrspace(5)
              store i32 100, ptr addrspace(5) %a
              store i32 200, ptr addrspace(5) %b
              %own = and i32 %lane, 3
              %n = add i32 %own, 400
              %r = call <40 x i32> @turn(i32 inreg 0, i32 %n, <40 x i32> <TURN>,
                  ptr addrspace(5) byval([5 x i32]) %a, ptr addrspace(5) byval([5 x i32]) %b)
              %x = extractelement <40 x i32> %r, i32 33
              %y = extractelement <40 x i32> %r, i32 39
              %sum = add i32 %x, %y
              ret i32 %sum
            }
            """.replace("TURN", turn);
        assertGives(ir, lane -> 34 + lane % 4 + 100 * (1 + lane % 2) + 1000 * (400 + lane % 4));
    }

    @Test
    void aTailCallPassesOnVariadicArgumentsAndIsOrdinaryOnceInlined() {
        assertGives("""
            define internal i32 @second(i32 %n, ...) {
              %done = icmp eq i32 %n, 0
              br i1 %done, label %end, label %more
            end:
              %list = alloca ptr, addrspace(5)
              call void @llvm.va_start.p5(ptr addrspace(5) %list)
              %skipped = va_arg ptr addrspace(5) %list, <3 x i16>
              %x = va_arg ptr addrspace(5) %list, i32
              ret i32 %x
            more:
              %m = sub i32 %n, 1
              %r = musttail call i32 (i32, ...) @second(i32 %m, ...)
              ret i32 %r
            }
            define internal i32 @pick(i32 %lane) noinline {
              %r = call i32 (i32, ...) @second(i32 1500, <3 x i16> splat (i16 9), i32 %lane)
              ret i32 %r
            }
            define internal i32 @thunk(i32 %lane) {
              %r = musttail call i32 @pick(i32 %lane)
              ret i32 %r
            }
            define i32 @f(i32 %lane) noinline {
              %r = call i32 @thunk(i32 %lane)
              %more = add i32 %r, 5
              ret i32 %more
            }
            """, lane -> lane + 5);
    }

    @Test
    void oneArmGivesBackWhatTheOtherStillUses() {
        assertGives(SCRIBBLE + """
            define i32 @f(i32 %lane) noinline {
              %mark = call ptr addrspace(5) @llvm.stacksave.p5()
              %count = add i32 %lane, 16
              %kept = alloca i32, i32 %count, addrspace(5)
              %all = insertelement <16 x i32> splat (i32 1), i32 %lane, i32 0
              store volatile <16 x i32> %all, ptr addrspace(5) %kept, align 4
              %odd = trunc i32 %lane to i1
              br i1 %odd, label %drop, label %join
            drop:
              call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
              call void @scribble()
              br label %join
            join:
              %other = alloca i32, i32 %count, align 64, addrspace(5)
              store volatile i32 -7, ptr addrspace(5) %other
              call void @scribble()
              br i1 %odd, label %done, label %read
            read:
              %back = load volatile <16 x i32>, ptr addrspace(5) %kept, align 4
              %sum = call i32 @llvm.vector.reduce.add(<16 x i32> %back)
              br label %done
            done:
              %r = phi i32 [0, %join], [%sum, %read]
              %x = load volatile i32, ptr addrspace(5) %other
              %address = ptrtoint ptr addrspace(5) %other to i32
              %misalignment = and i32 %address, 63
              %y = add i32 %x, %misalignment
              %z = add i32 %r, %y
              ret i32 %z
            }
            """, lane -> lane % 2 == 1 ? -7 : lane + 8);
    }

    /** A lane that leaves the loop keeps that turn's array, while the others go on to give theirs back. */
    @Test
    void lanesLeaveALoopWithTheirArrays() {
        assertGives(SCRIBBLE + """
            define i32 @f(i32 %lane) {
            entry:
              br label %loop
            loop:
              %i = phi i32 [0, %entry], [%next, %again]
              %mark = call ptr addrspace(5) @llvm.stacksave.p5()
              %count = sub i32 600, %i
              %array = alloca i32, i32 %count, addrspace(5)
              %end = getelementptr i32, ptr addrspace(5) %array, i32 %count
              %last = getelementptr i32, ptr addrspace(5) %end, i32 -1
              store volatile i32 %i, ptr addrspace(5) %last
              call void @scribble()
              %leaves = icmp eq i32 %i, %lane
              br i1 %leaves, label %done, label %again
            again:
              call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
              call void @scribble()
              %next = add i32 %i, 1
              br label %loop
            done:
              call void @scribble()
              %r = load volatile i32, ptr addrspace(5) %last
              ret i32 %r
            }
            """, lane -> lane);
    }

    @Test
    void aCallAfterAnArraysScopeReusesItsMemory() {
        assertGives("""
            define internal i32 @deep(i32 %n, i32 %count) {
              %mark = call ptr addrspace(5) @llvm.stacksave.p5()
              %array = alloca i32, i32 %count, addrspace(5)
              store volatile i32 %n, ptr addrspace(5) %array
              %x = load volatile i32, ptr addrspace(5) %array
              call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
              %done = icmp eq i32 %n, 0
              br i1 %done, label %end, label %more
            more:
              %m = sub i32 %n, 1
              %r = call i32 @deep(i32 %m, i32 %count)
              %sum = add i32 %r, %x
              ret i32 %sum
            end:
              ret i32 %count
            }
            define i32 @f(i32 %lane) {
              %count = add i32 %lane, 2000
              %r = call i32 @deep(i32 10, i32 %count)
              ret i32 %r
            }
            """, lane -> 2055 + lane);
    }

    @Test
    void aKernelHasRoomForTheFrameOfWhatAPointerLeadsTo() {
        assertGives("""
            @pointer = addrspace(1) global ptr @large
            define internal i32 @large(i32 %x) {
              %array = alloca [5000 x i32], addrspace(5)
              %last = getelementptr i32, ptr addrspace(5) %array, i32 4999
              store volatile i32 %x, ptr addrspace(5) %last
              %r = load volatile i32, ptr addrspace(5) %last
              ret i32 %r
            }
            define i32 @f(i32 %lane) {
              %callee = load volatile ptr, ptr addrspace(1) @pointer
              %r = call i32 %callee(i32 %lane)
              ret i32 %r
            }
            """, lane -> lane);
    }

    @Test
    void aFunctionKnowsWhereItReturnsToAndWhereItsFrameIs() {
        assertGives("""
            define internal i64 @caller() noinline {
              %address = call ptr @llvm.returnaddress(i32 0)
              %bits = ptrtoint ptr %address to i64
              ret i64 %bits
            }
            define internal ptr @frame() noinline {
              %address = call ptr @llvm.frameaddress.p0(i32 0)
              ret ptr %address
            }
            define i32 @f(i32 %lane) noinline {
              %place = call i64 @caller()
              %distance = sub i64 %place, ptrtoint (ptr @f to i64)
              %isHere = icmp ult i64 %distance, 500
              %own = call ptr @llvm.frameaddress.p0(i32 0)
              %inner = call ptr @frame()
              %isDeeper = icmp ugt ptr %inner, %own
              %both = and i1 %isHere, %isDeeper
              %r = zext i1 %both to i32
              ret i32 %r
            }
            """, _ -> 1);
    }
}
