; A little of everything that front ends commonly emit, for any target. It is compiled, never run.
source_filename = "common.cl"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%struct.Range = type { float, float, [2 x i32] }

@weights = internal unnamed_addr addrspace(4) constant [4 x float] [float 1.000000e+00, float 0x3FD3333340000000, float -2.500000e-01, float 0.000000e+00], align 16
@ranges = protected addrspace(4) constant [2 x %struct.Range] [%struct.Range { float 1.0, float 2.0, [2 x i32] [i32 1, i32 2] }, %struct.Range zeroinitializer], align 4
@label = private unnamed_addr addrspace(4) constant [4 x i8] c"abc\00", align 1
@tile = internal unnamed_addr addrspace(3) global [256 x float] undef, align 4
@dynamic = external local_unnamed_addr addrspace(3) global [0 x i8], align 16

define internal fastcc noundef float @curve(float noundef %x, i32 %kind) unnamed_addr #1 {
  switch i32 %kind, label %other [
    i32 0, label %root
    i32 1, label %power
    i32 2, label %wave
    i32 7, label %join
  ]
root:
  %r = tail call float @llvm.sqrt.f32(float %x), !fpmath !12
  %exact = tail call float @llvm.sqrt.f32(float %r)
  br label %join
power:
  %log = tail call afn float @llvm.log2.f32(float %x)
  %natural = tail call float @llvm.log.f32(float %log)
  %exp = tail call float @llvm.exp.f32(float %natural)
  %p = tail call float @llvm.exp2.f32(float %exp)
  br label %join
wave:
  %sin = tail call afn float @llvm.sin.f32(float %x)
  %parts = tail call { float, i32 } @llvm.frexp.f32.i32(float %sin)
  %fraction = extractvalue { float, i32 } %parts, 0
  %exponent = extractvalue { float, i32 } %parts, 1
  %w = tail call float @llvm.ldexp.f32.i32(float %fraction, i32 %exponent)
  br label %join
other:
  %floor = tail call float @llvm.floor.f32(float %x)
  %rest = fsub contract float %x, %floor
  %round = tail call float @llvm.round.f32(float %rest)
  %o = tail call float @llvm.copysign.f32(float %round, float %x)
  br label %join
join:
  %y = phi float [ %exact, %root ], [ %p, %power ], [ %w, %wave ], [ %o, %other ], [ %x, %0 ]
  ret float %y
}

define hidden i64 @mix(i64 %a, i32 %b, ptr %state) #2 {
  %wide = sext i32 %b to i64
  %product = mul nsw i64 %a, %wide
  %quotient = udiv i64 %product, %a
  %shifted = lshr i64 %quotient, %wide
  %turned = tail call i64 @llvm.fshl.i64(i64 %shifted, i64 %shifted, i64 13)
  %low = trunc i64 %turned to i32
  %swapped = tail call i32 @llvm.bswap.i32(i32 %low)
  %rotated = tail call i32 @llvm.fshl.i32(i32 %swapped, i32 %swapped, i32 7)
  %not = xor i32 %rotated, -1
  %left = and i32 %not, %b
  %right = and i32 %rotated, %low
  %chosen = or disjoint i32 %left, %right
  %zeros = tail call range(i32 0, 33) i32 @llvm.ctlz.i32(i32 %chosen, i1 false)
  %bytes = tail call i32 asm "v_perm_b32 $0, $1, $2, $3", "=v,v,v,v"(i32 %zeros, i32 %b, i32 66051)
  store i32 %bytes, ptr %state, align 4
  %sum = add i64 %turned, %product
  ret i64 %sum
}

define protected amdgpu_kernel void @filter(ptr addrspace(1) noundef readonly align 16 captures(none) %in, ptr addrspace(1) noalias noundef writeonly %out, i32 noundef %width, float noundef %gain) local_unnamed_addr #0 !kernel_arg_addr_space !7 !kernel_arg_access_qual !8 !kernel_arg_type !9 !kernel_arg_base_type !9 !kernel_arg_type_qual !10 {
entry:
  %window = alloca [4 x float], align 16, addrspace(5)
  %hidden = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %size.at = getelementptr inbounds nuw i8, ptr addrspace(4) %hidden, i64 12
  %size.short = load i16, ptr addrspace(4) %size.at, align 4, !range !11, !invariant.load !6, !noundef !6
  %size = zext nneg i16 %size.short to i32
  %group = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %item = tail call noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  %row = tail call i32 @llvm.amdgcn.workitem.id.y()
  %first = mul i32 %group, %size
  %column = add i32 %first, %item
  %inside = icmp slt i32 %column, %width
  %near = icmp ult i32 %row, 16
  %both = select i1 %inside, i1 %near, i1 false
  br i1 %both, label %prepare, label %exit
prepare:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %window)
  call void @llvm.memcpy.p5.p4.i64(ptr addrspace(5) align 16 %window, ptr addrspace(4) align 16 @weights, i64 16, i1 false)
  %last = add nsw i32 %width, -1
  br label %rows
rows:
  %y = phi i32 [ 0, %prepare ], [ %next.y, %row.done ]
  %outer = phi <4 x float> [ zeroinitializer, %prepare ], [ %kept, %row.done ]
  br label %taps
taps:
  %tap = phi i32 [ 0, %rows ], [ %next.tap, %tap.done ]
  %sum = phi <4 x float> [ %outer, %rows ], [ %kept, %tap.done ]
  %moved = add nsw i32 %column, %tap
  %above = tail call i32 @llvm.smax.i32(i32 %moved, i32 0)
  %clamped = tail call i32 @llvm.smin.i32(i32 %above, i32 %last)
  %line = mul nsw i32 %y, %width
  %place = add nsw i32 %line, %clamped
  %index = sext i32 %place to i64
  %from = getelementptr inbounds <4 x float>, ptr addrspace(1) %in, i64 %index
  %pixel = load <4 x float>, ptr addrspace(1) %from, align 16, !tbaa !3
  %alpha = extractelement <4 x float> %pixel, i64 3
  %visible = fcmp ogt float %alpha, 0.000000e+00
  br i1 %visible, label %weigh, label %tap.done
weigh:
  %which = and i32 %place, 3
  %weight.at = getelementptr inbounds [4 x float], ptr addrspace(5) %window, i32 0, i32 %which
  %weight = load float, ptr addrspace(5) %weight.at, align 4, !tbaa !3
  %bent = tail call fastcc float @curve(float noundef %weight, i32 %tap)
  %scaled = fdiv float %bent, %gain, !fpmath !12
  %one = insertelement <4 x float> poison, float %scaled, i64 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %added = tail call <4 x float> @llvm.fmuladd.v4f32(<4 x float> %pixel, <4 x float> %all, <4 x float> %sum)
  %small = fcmp olt float %scaled, 2.500000e-01
  %huge = fcmp ugt float %scaled, 1.000000e+06
  br i1 %huge, label %exit, label %tap.done
tap.done:
  %kept = phi <4 x float> [ %added, %weigh ], [ %sum, %taps ]
  %faint = phi i1 [ %small, %weigh ], [ %near, %taps ]
  %next.tap = add nuw nsw i32 %tap, 1
  %more = icmp samesign ult i32 %tap, %row
  %again = xor i1 %more, %faint
  br i1 %again, label %taps, label %row.done, !llvm.loop !13
row.done:
  %next.y = add nuw i32 %y, 1
  %done = icmp eq i32 %next.y, %width
  br i1 %done, label %finish, label %rows
finish:
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %window)
  %count = sitofp i32 %width to float
  %share = fdiv float 1.000000e+00, %count
  %negated = fneg <4 x float> %kept
  %size.of = tail call <4 x float> @llvm.fabs.v4f32(<4 x float> %negated)
  %low = tail call <4 x float> @llvm.maxnum.v4f32(<4 x float> %size.of, <4 x float> splat (float 5.000000e-01))
  %high = tail call <4 x float> @llvm.minnum.v4f32(<4 x float> %low, <4 x float> <float 1.0, float 2.0, float 3.0, float poison>)
  %middle = tail call float @llvm.amdgcn.fmed3.f32(float %share, float 0.0, float 1.0)
  %result = insertelement <4 x float> %high, float %middle, i64 3
  %wrapped = srem i32 %column, %width
  %third = sdiv i32 %wrapped, 3
  %offset = zext i32 %third to i64
  %to = getelementptr inbounds nuw <4 x float>, ptr addrspace(1) %out, i64 %offset
  store <4 x float> %result, ptr addrspace(1) %to, align 16, !tbaa !3
  br label %exit
exit:
  ret void
}

define amdgpu_kernel void @fold(ptr addrspace(1) inreg %0, ptr addrspace(1) inreg readnone %1, i32 inreg %2) #0 !dbg !16 {
  %4 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !18
  %5 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 159744), !dbg !18
  %6 = shl nuw nsw i32 %4, 4, !dbg !18
  %7 = icmp slt i32 %4, %2, !dbg !18
  tail call void @llvm.assume(i1 %7)
  %8 = select i1 %7, i32 %6, i32 -2147483648, !dbg !18
  %9 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %5, i32 %8, i32 0, i32 0), !dbg !19
  %10 = bitcast <4 x i32> %9 to <8 x half>, !dbg !19
  %11 = shufflevector <8 x half> %10, <8 x half> poison, <2 x i32> <i32 0, i32 5>, !dbg !19
  %12 = fmul <2 x half> %11, <half 0xH3800, half 0xH4000>, !dbg !19
  %13 = fpext <2 x half> %12 to <2 x float>, !dbg !19
  %14 = fadd <2 x float> %13, %13, !dbg !19
  %15 = extractelement <2 x float> %14, i64 1, !dbg !19
  %16 = tail call float @llvm.amdgcn.update.dpp.f32(float poison, float %15, i32 280, i32 15, i32 15, i1 true), !dbg !19
  %17 = fadd float %15, %16, !dbg !19
  %18 = tail call float @llvm.amdgcn.readlane.f32(float %17, i32 31), !dbg !19
  %19 = getelementptr inbounds nuw i8, ptr addrspace(3) @dynamic, i32 %6, !dbg !19
  store <8 x half> %10, ptr addrspace(3) %19, align 16, !dbg !19
  %20 = getelementptr float, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @tile, i32 16), i32 %4
  store float %18, ptr addrspace(3) %20, align 4
  fence syncscope("workgroup") release, !dbg !19
  tail call void @llvm.amdgcn.s.barrier(), !dbg !19
  fence syncscope("workgroup") acquire, !dbg !19
  %21 = getelementptr i8, ptr addrspace(3) %20, i32 64
  %22 = load float, ptr addrspace(3) %21, align 4
  %23 = load float, ptr addrspace(3) %20, align 4
  %24 = tail call float @llvm.fma.f32(float %22, float %23, float %18)
  %25 = tail call float @llvm.amdgcn.exp2.f32(float %24)
  %26 = fptrunc float %25 to half
  %27 = bitcast half %26 to i16
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i16(i16 %27, ptr addrspace(8) %5, i32 %8, i32 0, i32 0), !dbg !19
  %28 = add i32 %6, 4
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %22, ptr addrspace(8) %5, i32 %6, i32 0, i32 0)
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.f32(float %23, ptr addrspace(8) %5, i32 %28, i32 0, i32 0)
  %29 = fptosi float %25 to i32
  %30 = atomicrmw add ptr addrspace(1) %0, i32 %29 syncscope("agent") monotonic, align 4
  %31 = atomicrmw fadd ptr addrspace(1) %0, float %25 syncscope("agent") acq_rel, align 4
  %32 = cmpxchg ptr addrspace(3) %19, i32 %30, i32 1 seq_cst monotonic, align 4
  ret void, !dbg !19
}

define amdgpu_kernel void @digest(ptr addrspace(1) %data, i64 %seed, <4 x i8> %salt) #0 {
  %state = alloca [40 x i32], align 4, addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 4 %state, i8 0, i64 160, i1 false)
  %item = tail call i32 @llvm.amdgcn.workitem.id.x()
  %letter.at = getelementptr i8, ptr addrspace(4) @label, i32 %item
  %letter = load i8, ptr addrspace(4) %letter.at, align 1
  %salted = insertelement <4 x i8> %salt, i8 %letter, i32 %item
  %doubled = add <4 x i8> %salted, %salt
  %word = bitcast <4 x i8> %doubled to i32
  %frozen = freeze i32 %word
  %flat = addrspacecast ptr addrspace(5) %state to ptr
  %mixed = call i64 @mix(i64 %seed, i32 %frozen, ptr %flat)
  %real = uitofp i64 %mixed to double
  %ratio = fdiv double 1.000000e+00, %real
  %count = atomicrmw umax ptr %flat, i32 %frozen monotonic, align 4
  %mark = atomicrmw or ptr addrspace(1) %data, i8 %letter monotonic, align 1
  store double %ratio, ptr addrspace(1) %data, align 8
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x() #3
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #3
declare float @llvm.sqrt.f32(float) #3
declare void @llvm.memset.p5.i64(ptr addrspace(5) writeonly captures(none), i8, i64, i1 immarg)

attributes #0 = { convergent nofree norecurse nounwind memory(argmem: readwrite) "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-queue-ptr" "amdgpu-waves-per-eu"="1" "denormal-fp-math-f32"="ieee" "no-trapping-math"="true" "uniform-work-group-size"="true" }
attributes #1 = { alwaysinline nounwind }
attributes #2 = { noinline nounwind }
attributes #3 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2}
!llvm.dbg.cu = !{!14}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 2, i32 0}
!3 = !{!4, !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C/C++ TBAA"}
!6 = !{}
!7 = !{i32 1, i32 1, i32 0, i32 0}
!8 = !{!"none", !"none", !"none", !"none"}
!9 = !{!"float4*", !"float4*", !"int", !"float"}
!10 = !{!"const", !"restrict", !"", !""}
!11 = !{i16 1, i16 1025}
!12 = !{float 3.000000e+00}
!13 = distinct !{!13}
!14 = distinct !DICompileUnit(language: DW_LANG_C, file: !15, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly)
!15 = !DIFile(filename: "fold.py", directory: ".")
!16 = distinct !DISubprogram(name: "fold", scope: !15, file: !15, line: 1, type: !17, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !14)
!17 = !DISubroutineType(cc: DW_CC_normal, types: !6)
!18 = !DILocation(line: 2, column: 5, scope: !16)
!19 = !DILocation(line: 3, column: 9, scope: !16)
