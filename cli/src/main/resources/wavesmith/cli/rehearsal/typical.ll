; ModuleID = 'typical.hip'
source_filename = "typical.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%struct.Index = type { i32, i32 }
%struct.Block = type { half, half, [60 x i8] }
%struct.Moments = type { float, float }

@_ZZ8multiplyE4tile = internal unnamed_addr addrspace(3) global [260 x float] undef, align 16
@_ZZ6unpackE6shifts.const = private unnamed_addr addrspace(4) constant [4 x i32] [i32 0, i32 4, i32 2, i32 6], align 16
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @smooth(ptr addrspace(1) noundef readonly captures(none) %0, ptr addrspace(1) noundef writeonly captures(none) %1, ptr addrspace(4) noundef readonly byref(%struct.Index) align 4 captures(none) %2, i32 noundef %3, float noundef %4, i32 noundef %5) local_unnamed_addr #0 !dbg !12 {
  %7 = load i32, ptr addrspace(4) %2, align 4, !amdgpu.noclobber !14
  %8 = getelementptr inbounds nuw i8, ptr addrspace(4) %2, i64 4
  %9 = load i32, ptr addrspace(4) %8, align 4, !amdgpu.noclobber !14
  %10 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !15
  %11 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !18
  %12 = getelementptr inbounds nuw i8, ptr addrspace(4) %11, i64 12, !dbg !18
  %13 = load i16, ptr addrspace(4) %12, align 4, !dbg !18, !range !19, !invariant.load !14, !noundef !14
  %14 = zext nneg i16 %13 to i32, !dbg !18
  %15 = mul i32 %10, %14, !dbg !20
  %16 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !21
  %17 = add i32 %15, %16, !dbg !22
  %18 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !23
  %19 = icmp slt i32 %17, %7, !dbg !24
  %20 = icmp slt i32 %18, %9
  %21 = select i1 %19, i1 %20, i1 false, !dbg !25
  br i1 %21, label %22, label %80, !dbg !25

22:                                               ; preds = %6
  %23 = mul nsw i32 %7, %18, !dbg !26
  %24 = add nsw i32 %17, %23, !dbg !27
  %25 = sext i32 %24 to i64, !dbg !28
  %26 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %25, !dbg !28
  %27 = load <4 x float>, ptr addrspace(1) %26, align 16, !dbg !28, !tbaa !29
  %28 = icmp slt i32 %3, 0, !dbg !30
  br i1 %28, label %36, label %29, !dbg !31

29:                                               ; preds = %22
  %30 = sub nsw i32 0, %3, !dbg !32
  %31 = sext i32 %23 to i64
  %32 = getelementptr inbounds <4 x float>, ptr addrspace(1) %0, i64 %31
  %33 = add nsw i32 %7, -1
  %34 = icmp eq i32 %5, 0
  %35 = fneg contract float %4
  br label %40, !dbg !31

36:                                               ; preds = %66, %22
  %37 = phi <4 x float> [ zeroinitializer, %22 ], [ %69, %66 ]
  %38 = phi float [ 0.000000e+00, %22 ], [ %70, %66 ], !dbg !33
  %39 = fcmp contract ogt float %38, 0x3EB0C6F7A0000000, !dbg !34
  br i1 %39, label %73, label %77, !dbg !35

40:                                               ; preds = %29, %66
  %41 = phi i32 [ %30, %29 ], [ %71, %66 ]
  %42 = phi float [ 0.000000e+00, %29 ], [ %70, %66 ]
  %43 = phi <4 x float> [ zeroinitializer, %29 ], [ %69, %66 ]
  %44 = add nsw i32 %41, %17, !dbg !36
  %45 = icmp slt i32 %44, 0, !dbg !37
  %46 = tail call i32 @llvm.smin.i32(i32 %44, i32 range(i32 -2147483648, 2147483647) %33), !dbg !40
  %47 = select i1 %45, i32 0, i32 %46, !dbg !40
  %48 = sext i32 %47 to i64, !dbg !41
  %49 = getelementptr inbounds <4 x float>, ptr addrspace(1) %32, i64 %48, !dbg !41
  %50 = load <4 x float>, ptr addrspace(1) %49, align 16, !dbg !33, !tbaa !29
  br i1 %34, label %66, label %51, !dbg !42

51:                                               ; preds = %40
  %52 = fsub contract <4 x float> %50, %27, !dbg !43
  %53 = extractelement <4 x float> %52, i64 0, !dbg !46
  %54 = fmul contract float %53, %53, !dbg !47
  %55 = extractelement <4 x float> %52, i64 1, !dbg !48
  %56 = fmul contract float %55, %55, !dbg !49
  %57 = fadd contract float %54, %56, !dbg !50
  %58 = extractelement <4 x float> %52, i64 2, !dbg !51
  %59 = fmul contract float %58, %58, !dbg !52
  %60 = fadd contract float %59, %57, !dbg !53
  %61 = fmul contract float %60, %35, !dbg !54
  %62 = tail call contract float @llvm.amdgcn.exp2.f32(float %61), !dbg !55
  %63 = insertelement <4 x float> poison, float %62, i64 0, !dbg !56
  %64 = shufflevector <4 x float> %63, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !56
  %65 = fmul contract <4 x float> %50, %64, !dbg !57
  br label %66, !dbg !58

66:                                               ; preds = %40, %51
  %67 = phi <4 x float> [ %65, %51 ], [ %50, %40 ]
  %68 = phi float [ %62, %51 ], [ 1.000000e+00, %40 ]
  %69 = fadd contract <4 x float> %43, %67, !dbg !33
  %70 = fadd contract float %42, %68, !dbg !33
  %71 = add i32 %41, 1, !dbg !59
  %72 = icmp eq i32 %41, %3, !dbg !30
  br i1 %72, label %36, label %40, !dbg !31, !llvm.loop !60

73:                                               ; preds = %36
  %74 = insertelement <4 x float> poison, float %38, i64 0, !dbg !64
  %75 = shufflevector <4 x float> %74, <4 x float> poison, <4 x i32> zeroinitializer, !dbg !64
  %76 = fdiv contract <4 x float> %37, %75, !dbg !65
  br label %77, !dbg !35

77:                                               ; preds = %36, %73
  %78 = phi contract <4 x float> [ %76, %73 ], [ %27, %36 ], !dbg !35
  %79 = getelementptr inbounds <4 x float>, ptr addrspace(1) %1, i64 %25, !dbg !66
  store <4 x float> %78, ptr addrspace(1) %79, align 16, !dbg !67, !tbaa !29
  br label %80, !dbg !68

80:                                               ; preds = %6, %77
  ret void, !dbg !68
}

; Function Attrs: convergent mustprogress nofree norecurse nounwind
define protected amdgpu_kernel void @multiply(ptr addrspace(1) noalias noundef readonly captures(none) %0, ptr addrspace(1) noalias noundef readonly captures(none) %1, ptr addrspace(1) noalias noundef writeonly captures(none) %2, i32 noundef %3, i32 noundef %4) local_unnamed_addr #1 !dbg !69 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !70
  %7 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !72
  %8 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12, !dbg !72
  %9 = load i16, ptr addrspace(4) %8, align 4, !dbg !72, !range !19, !invariant.load !14, !noundef !14
  %10 = zext nneg i16 %9 to i32, !dbg !72
  %11 = mul i32 %6, %10, !dbg !73
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !74
  %13 = add i32 %11, %12, !dbg !75
  %14 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !76
  %15 = icmp sgt i32 %3, 0, !dbg !77
  br i1 %15, label %18, label %16, !dbg !78

16:                                               ; preds = %5
  %17 = shl nsw i32 %14, 2
  br label %37, !dbg !78

18:                                               ; preds = %5
  %19 = getelementptr inbounds nuw float, ptr addrspace(3) @_ZZ8multiplyE4tile, i32 %12
  %20 = shl nsw i32 %14, 2
  %21 = zext nneg i32 %3 to i64
  %22 = sext i32 %20 to i64, !dbg !79
  %23 = mul nsw i64 %22, %21, !dbg !80
  %24 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 4
  %25 = or disjoint i32 %20, 1
  %26 = sext i32 %25 to i64
  %27 = mul nsw i64 %26, %21
  %28 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 8
  %29 = or disjoint i32 %20, 2
  %30 = sext i32 %29 to i64
  %31 = mul nsw i64 %30, %21
  %32 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 12
  %33 = or disjoint i32 %20, 3
  %34 = sext i32 %33 to i64
  %35 = mul nsw i64 %34, %21
  %36 = getelementptr inbounds nuw i8, ptr addrspace(3) %19, i32 16
  br label %40, !dbg !78

37:                                               ; preds = %40, %16
  %38 = phi i32 [ %17, %16 ], [ %20, %40 ]
  %39 = phi <4 x float> [ zeroinitializer, %16 ], [ %111, %40 ]
  br label %115, !dbg !81

40:                                               ; preds = %18, %40
  %41 = phi i32 [ 0, %18 ], [ %112, %40 ]
  %42 = phi <4 x float> [ zeroinitializer, %18 ], [ %111, %40 ]
  %43 = mul nsw i32 %41, %4, !dbg !82
  %44 = add nsw i32 %43, %13, !dbg !83
  %45 = sext i32 %44 to i64, !dbg !84
  %46 = getelementptr inbounds half, ptr addrspace(1) %1, i64 %45, !dbg !84
  %47 = load half, ptr addrspace(1) %46, align 2, !dbg !84, !tbaa !85
  %48 = fpext contract half %47 to float, !dbg !84
  store float %48, ptr addrspace(3) %19, align 4, !dbg !87, !tbaa !88
  fence syncscope("workgroup") release, !dbg !90
  tail call void @llvm.amdgcn.s.barrier(), !dbg !93
  fence syncscope("workgroup") acquire, !dbg !94
  %49 = zext nneg i32 %41 to i64
  %50 = getelementptr i8, ptr addrspace(1) %0, i64 %49, !dbg !95
  %51 = getelementptr i8, ptr addrspace(1) %50, i64 %23, !dbg !96
  %52 = load float, ptr addrspace(3) %19, align 4, !dbg !97, !tbaa !88
  %53 = load i8, ptr addrspace(1) %51, align 1, !dbg !98, !tbaa !29
  %54 = and i8 %53, 15, !dbg !99
  %55 = uitofp nneg i8 %54 to float, !dbg !100
  %56 = fmul contract float %52, %55, !dbg !101
  %57 = load float, ptr addrspace(3) %24, align 4, !dbg !102, !tbaa !88
  %58 = getelementptr inbounds nuw i8, ptr addrspace(1) %51, i64 1, !dbg !103
  %59 = load i8, ptr addrspace(1) %58, align 1, !dbg !103, !tbaa !29
  %60 = ashr i8 %59, 4, !dbg !104
  %61 = sitofp i8 %60 to float, !dbg !105
  %62 = fmul contract float %57, %61, !dbg !106
  %63 = fadd contract float %56, %62, !dbg !107
  %64 = extractelement <4 x float> %42, i64 0, !dbg !108
  %65 = fadd contract float %64, %63, !dbg !108
  %66 = insertelement <4 x float> poison, float %65, i64 0, !dbg !108
  %67 = getelementptr i8, ptr addrspace(1) %50, i64 %27, !dbg !96
  %68 = load i8, ptr addrspace(1) %67, align 1, !dbg !98, !tbaa !29
  %69 = and i8 %68, 15, !dbg !99
  %70 = uitofp nneg i8 %69 to float, !dbg !100
  %71 = fmul contract float %57, %70, !dbg !101
  %72 = load float, ptr addrspace(3) %28, align 4, !dbg !102, !tbaa !88
  %73 = getelementptr inbounds nuw i8, ptr addrspace(1) %67, i64 1, !dbg !103
  %74 = load i8, ptr addrspace(1) %73, align 1, !dbg !103, !tbaa !29
  %75 = ashr i8 %74, 4, !dbg !104
  %76 = sitofp i8 %75 to float, !dbg !105
  %77 = fmul contract float %72, %76, !dbg !106
  %78 = fadd contract float %71, %77, !dbg !107
  %79 = extractelement <4 x float> %42, i64 1, !dbg !108
  %80 = fadd contract float %79, %78, !dbg !108
  %81 = insertelement <4 x float> %66, float %80, i64 1, !dbg !108
  %82 = getelementptr i8, ptr addrspace(1) %50, i64 %31, !dbg !96
  %83 = load i8, ptr addrspace(1) %82, align 1, !dbg !98, !tbaa !29
  %84 = and i8 %83, 15, !dbg !99
  %85 = uitofp nneg i8 %84 to float, !dbg !100
  %86 = fmul contract float %72, %85, !dbg !101
  %87 = load float, ptr addrspace(3) %32, align 4, !dbg !102, !tbaa !88
  %88 = getelementptr inbounds nuw i8, ptr addrspace(1) %82, i64 1, !dbg !103
  %89 = load i8, ptr addrspace(1) %88, align 1, !dbg !103, !tbaa !29
  %90 = ashr i8 %89, 4, !dbg !104
  %91 = sitofp i8 %90 to float, !dbg !105
  %92 = fmul contract float %87, %91, !dbg !106
  %93 = fadd contract float %86, %92, !dbg !107
  %94 = extractelement <4 x float> %42, i64 2, !dbg !108
  %95 = fadd contract float %94, %93, !dbg !108
  %96 = insertelement <4 x float> %81, float %95, i64 2, !dbg !108
  %97 = getelementptr i8, ptr addrspace(1) %50, i64 %35, !dbg !96
  %98 = load i8, ptr addrspace(1) %97, align 1, !dbg !98, !tbaa !29
  %99 = and i8 %98, 15, !dbg !99
  %100 = uitofp nneg i8 %99 to float, !dbg !100
  %101 = fmul contract float %87, %100, !dbg !101
  %102 = load float, ptr addrspace(3) %36, align 4, !dbg !102, !tbaa !88
  %103 = getelementptr inbounds nuw i8, ptr addrspace(1) %97, i64 1, !dbg !103
  %104 = load i8, ptr addrspace(1) %103, align 1, !dbg !103, !tbaa !29
  %105 = ashr i8 %104, 4, !dbg !104
  %106 = sitofp i8 %105 to float, !dbg !105
  %107 = fmul contract float %102, %106, !dbg !106
  %108 = fadd contract float %101, %107, !dbg !107
  %109 = extractelement <4 x float> %42, i64 3, !dbg !108
  %110 = fadd contract float %109, %108, !dbg !108
  %111 = insertelement <4 x float> %96, float %110, i64 3, !dbg !108
  fence syncscope("workgroup") release, !dbg !109
  tail call void @llvm.amdgcn.s.barrier(), !dbg !111
  fence syncscope("workgroup") acquire, !dbg !112
  %112 = add nuw nsw i32 %41, 2, !dbg !113
  %113 = icmp slt i32 %112, %3, !dbg !77
  br i1 %113, label %40, label %37, !dbg !78, !llvm.loop !114

114:                                              ; preds = %115
  ret void, !dbg !116

115:                                              ; preds = %37, %115
  %116 = phi i32 [ 0, %37 ], [ %123, %115 ]
  %117 = extractelement <4 x float> %39, i32 %116, !dbg !117
  %118 = add nuw nsw i32 %116, %38, !dbg !118
  %119 = mul nsw i32 %118, %4, !dbg !119
  %120 = add nsw i32 %119, %13, !dbg !120
  %121 = sext i32 %120 to i64, !dbg !121
  %122 = getelementptr inbounds float, ptr addrspace(1) %2, i64 %121, !dbg !121
  store float %117, ptr addrspace(1) %122, align 4, !dbg !122, !tbaa !88
  %123 = add nuw nsw i32 %116, 1, !dbg !123
  %124 = icmp eq i32 %123, 4, !dbg !124
  br i1 %124, label %114, label %115, !dbg !81, !llvm.loop !125
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #2

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @normalize(ptr addrspace(1) noundef captures(none) %0, ptr addrspace(1) noundef readonly captures(none) %1, ptr addrspace(1) noundef captures(none) %2, i32 noundef %3) local_unnamed_addr #0 !dbg !127 {
  %5 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !128
  %6 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !130
  %7 = getelementptr inbounds nuw i8, ptr addrspace(4) %6, i64 12, !dbg !130
  %8 = load i16, ptr addrspace(4) %7, align 4, !dbg !130, !range !19, !invariant.load !14, !noundef !14
  %9 = zext nneg i16 %8 to i32, !dbg !130
  %10 = mul i32 %5, %9, !dbg !131
  %11 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !132
  %12 = add i32 %10, %11, !dbg !133
  %13 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !134
  %14 = sext i32 %13 to i64, !dbg !135
  %15 = sext i32 %3 to i64, !dbg !136
  %16 = mul nsw i64 %15, %14, !dbg !137
  %17 = getelementptr inbounds float, ptr addrspace(1) %0, i64 %16, !dbg !138
  %18 = icmp slt i32 %12, %3, !dbg !139
  br i1 %18, label %33, label %21, !dbg !140

19:                                               ; preds = %33
  %20 = fmul contract float %40, %40, !dbg !141
  br label %21, !dbg !142

21:                                               ; preds = %19, %4
  %22 = phi float [ 0.000000e+00, %4 ], [ %42, %19 ], !dbg !143
  %23 = phi float [ 0.000000e+00, %4 ], [ %20, %19 ], !dbg !143
  %24 = sitofp i32 %3 to float, !dbg !142
  %25 = fdiv contract float %22, %24, !dbg !144
  %26 = fsub contract float %25, %23, !dbg !145
  %27 = tail call contract float @llvm.amdgcn.rsq.f32(float %26), !dbg !146
  %28 = icmp sgt i32 %3, 0, !dbg !147
  br i1 %28, label %29, label %46, !dbg !148

29:                                               ; preds = %21
  %30 = sext i32 %12 to i64
  %31 = getelementptr inbounds i32, ptr addrspace(1) %2, i64 %30
  %32 = load i32, ptr addrspace(1) %31, align 4, !tbaa !8
  br label %47, !dbg !148

33:                                               ; preds = %4, %33
  %34 = phi i32 [ %43, %33 ], [ %12, %4 ]
  %35 = phi float [ %40, %33 ], [ 0.000000e+00, %4 ]
  %36 = phi float [ %42, %33 ], [ 0.000000e+00, %4 ]
  %37 = sext i32 %34 to i64, !dbg !149
  %38 = getelementptr inbounds float, ptr addrspace(1) %17, i64 %37, !dbg !149
  %39 = load float, ptr addrspace(1) %38, align 4, !dbg !149, !tbaa !88
  %40 = fadd contract float %35, %39, !dbg !150
  %41 = fmul contract float %39, %39, !dbg !153
  %42 = fadd contract float %36, %41, !dbg !154
  %43 = add nsw i32 %34, 256, !dbg !155
  %44 = icmp slt i32 %43, %3, !dbg !139
  br i1 %44, label %33, label %19, !dbg !140, !llvm.loop !156

45:                                               ; preds = %47
  store i32 %59, ptr addrspace(1) %31, align 4, !dbg !158, !tbaa !8
  br label %46, !dbg !148

46:                                               ; preds = %45, %21
  ret void, !dbg !159

47:                                               ; preds = %29, %47
  %48 = phi i32 [ %32, %29 ], [ %59, %47 ], !dbg !160
  %49 = phi i32 [ 0, %29 ], [ %60, %47 ]
  %50 = zext nneg i32 %49 to i64, !dbg !160
  %51 = getelementptr inbounds nuw float, ptr addrspace(1) %1, i64 %50, !dbg !160
  %52 = load float, ptr addrspace(1) %51, align 4, !dbg !160, !tbaa !88
  %53 = fmul contract float %27, %52, !dbg !161
  %54 = getelementptr inbounds nuw float, ptr addrspace(1) %17, i64 %50, !dbg !162
  %55 = load float, ptr addrspace(1) %54, align 4, !dbg !163, !tbaa !88
  %56 = fmul contract float %55, %53, !dbg !163
  store float %56, ptr addrspace(1) %54, align 4, !dbg !163, !tbaa !88
  %57 = fcmp contract ogt float %56, 1.000000e+00, !dbg !164
  %58 = zext i1 %57 to i32, !dbg !165
  %59 = add nsw i32 %48, %58, !dbg !158
  %60 = add nuw nsw i32 %49, 1, !dbg !166
  %61 = icmp eq i32 %60, %3, !dbg !147
  br i1 %61, label %45, label %47, !dbg !148, !llvm.loop !167
}

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.rsq.f32(float) #3

; Function Attrs: mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite)
define protected amdgpu_kernel void @unpack(ptr addrspace(1) noalias noundef readonly captures(none) %0, ptr addrspace(1) noalias noundef readonly captures(none) %1, ptr addrspace(1) noundef writeonly captures(none) %2, ptr addrspace(1) noundef captures(none) %3, i32 noundef %4) local_unnamed_addr #0 !dbg !169 {
  %6 = tail call i32 @llvm.amdgcn.workgroup.id.x(), !dbg !170
  %7 = tail call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr(), !dbg !172
  %8 = getelementptr inbounds nuw i8, ptr addrspace(4) %7, i64 12, !dbg !172
  %9 = load i16, ptr addrspace(4) %8, align 4, !dbg !172, !range !19, !invariant.load !14, !noundef !14
  %10 = zext nneg i16 %9 to i32, !dbg !172
  %11 = mul i32 %6, %10, !dbg !173
  %12 = tail call i32 @llvm.amdgcn.workitem.id.x(), !dbg !174
  %13 = add i32 %11, %12, !dbg !175
  %14 = tail call i32 @llvm.amdgcn.workgroup.id.y(), !dbg !176
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %15
  %17 = load float, ptr addrspace(1) %16, align 4, !tbaa !88
  br label %27, !dbg !177

18:                                               ; preds = %27
  %19 = sdiv i32 %13, 3, !dbg !178
  %20 = sext i32 %19 to i64, !dbg !179
  %21 = getelementptr inbounds %struct.Block, ptr addrspace(1) %0, i64 %20, !dbg !179
  %22 = getelementptr inbounds nuw i8, ptr addrspace(1) %21, i64 4
  %23 = load half, ptr addrspace(1) %21, align 2, !tbaa !180
  %24 = getelementptr inbounds nuw i8, ptr addrspace(1) %21, i64 2
  %25 = load half, ptr addrspace(1) %24, align 2, !tbaa !182
  %26 = shl nsw i32 %13, 2
  br label %77, !dbg !183

27:                                               ; preds = %5, %27
  %28 = phi i32 [ 0, %5 ], [ %39, %27 ]
  %29 = phi <8 x float> [ zeroinitializer, %5 ], [ %38, %27 ]
  %30 = shl nuw nsw i32 %28, 11, !dbg !184
  %31 = add nsw i32 %30, %13, !dbg !185
  %32 = sext i32 %31 to i64, !dbg !186
  %33 = getelementptr inbounds float, ptr addrspace(1) %1, i64 %32, !dbg !186
  %34 = load float, ptr addrspace(1) %33, align 4, !dbg !186, !tbaa !88
  %35 = fmul contract float %34, %17, !dbg !187
  %36 = extractelement <8 x float> %29, i64 0, !dbg !188
  %37 = fadd contract float %36, %35, !dbg !188
  %38 = insertelement <8 x float> %29, float %37, i64 0, !dbg !188
  %39 = add nuw nsw i32 %28, 1, !dbg !189
  %40 = icmp eq i32 %39, 200, !dbg !190
  br i1 %40, label %18, label %27, !dbg !177, !llvm.loop !191

41:                                               ; preds = %77
  %42 = icmp slt i32 %4, 2, !dbg !193
  br i1 %42, label %43, label %45, !dbg !193

43:                                               ; preds = %41
  %44 = extractelement <8 x float> %93, i64 0, !dbg !196
  br label %57, !dbg !197

45:                                               ; preds = %41, %45
  %46 = phi i32 [ %53, %45 ], [ 0, %41 ]
  %47 = phi float [ %50, %45 ], [ 0.000000e+00, %41 ]
  %48 = phi float [ %52, %45 ], [ 0.000000e+00, %41 ]
  %49 = extractelement <8 x float> %93, i32 %46, !dbg !198
  %50 = fadd contract float %47, %49, !dbg !199
  %51 = fmul contract float %49, %49, !dbg !201
  %52 = fadd contract float %48, %51, !dbg !202
  %53 = add nuw nsw i32 %46, 1, !dbg !203
  %54 = icmp eq i32 %53, 8, !dbg !204
  br i1 %54, label %55, label %45, !dbg !205, !llvm.loop !206

55:                                               ; preds = %45
  %56 = bitcast float %52 to i32, !dbg !208
  br label %57, !dbg !208

57:                                               ; preds = %43, %55
  %58 = phi i32 [ 0, %43 ], [ %56, %55 ], !dbg !209
  %59 = phi float [ %44, %43 ], [ %50, %55 ], !dbg !209
  %60 = sext i32 %13 to i64, !dbg !210
  %61 = getelementptr inbounds %struct.Moments, ptr addrspace(1) %3, i64 %60, !dbg !210
  store float %59, ptr addrspace(1) %61, align 4, !dbg !211, !tbaa !88
  %62 = getelementptr inbounds nuw i8, ptr addrspace(1) %61, i64 4, !dbg !211
  store i32 %58, ptr addrspace(1) %62, align 4, !dbg !211, !tbaa !88
  %63 = getelementptr inbounds %struct.Moments, ptr addrspace(1) %3, i64 %15, !dbg !212
  %64 = sext i32 %4 to i64, !dbg !213
  %65 = getelementptr inbounds %struct.Moments, ptr addrspace(1) %3, i64 %64, !dbg !213
  %66 = getelementptr inbounds nuw i8, ptr addrspace(1) %65, i64 4, !dbg !214
  %67 = load float, ptr addrspace(1) %66, align 4, !dbg !215, !tbaa !88
  %68 = getelementptr i8, ptr addrspace(1) %65, i64 12, !dbg !215
  %69 = load float, ptr addrspace(1) %68, align 4, !dbg !215, !tbaa !88
  %70 = fmul contract float %59, %67, !dbg !216
  %71 = load float, ptr addrspace(1) %63, align 4, !dbg !219, !tbaa !88, !alias.scope !220
  %72 = fadd contract float %70, %71, !dbg !219
  store float %72, ptr addrspace(1) %63, align 4, !dbg !219, !tbaa !88, !alias.scope !220
  %73 = fmul contract float %59, %69, !dbg !223
  %74 = getelementptr inbounds nuw i8, ptr addrspace(1) %63, i64 8, !dbg !224
  %75 = load float, ptr addrspace(1) %74, align 4, !dbg !225, !tbaa !88, !alias.scope !220
  %76 = fadd contract float %73, %75, !dbg !225
  store float %76, ptr addrspace(1) %74, align 4, !dbg !225, !tbaa !88, !alias.scope !220
  ret void, !dbg !226

77:                                               ; preds = %18, %77
  %78 = phi i32 [ 0, %18 ], [ %101, %77 ]
  %79 = phi <8 x float> [ %38, %18 ], [ %93, %77 ]
  %80 = zext nneg i32 %78 to i64, !dbg !227
  %81 = getelementptr inbounds nuw i8, ptr addrspace(1) %22, i64 %80, !dbg !227
  %82 = load i8, ptr addrspace(1) %81, align 1, !dbg !227, !tbaa !29
  %83 = zext i8 %82 to i32, !dbg !227
  %84 = getelementptr inbounds nuw i32, ptr addrspace(4) @_ZZ6unpackE6shifts.const, i64 %80, !dbg !228
  %85 = load i32, ptr addrspace(4) %84, align 4, !dbg !228, !tbaa !8
  %86 = lshr i32 %83, %85, !dbg !229
  %87 = and i32 %86, 3, !dbg !230
  %88 = uitofp nneg i32 %87 to float, !dbg !227
  %89 = add nsw i32 %78, %13, !dbg !231
  %90 = and i32 %89, 7, !dbg !232
  %91 = extractelement <8 x float> %79, i32 %90, !dbg !233
  %92 = fadd contract float %91, %88, !dbg !233
  %93 = insertelement <8 x float> %79, float %92, i32 %90, !dbg !233
  %94 = extractelement <8 x float> %93, i32 %78, !dbg !234
  %95 = fptrunc contract float %94 to half, !dbg !234
  %96 = fmul contract half %23, %95, !dbg !235
  %97 = fadd contract half %25, %96, !dbg !236
  %98 = add nuw nsw i32 %78, %26, !dbg !237
  %99 = sext i32 %98 to i64, !dbg !238
  %100 = getelementptr inbounds half, ptr addrspace(1) %2, i64 %99, !dbg !238
  store half %97, ptr addrspace(1) %100, align 2, !dbg !239, !tbaa !85
  %101 = add nuw nsw i32 %78, 1, !dbg !240
  %102 = icmp eq i32 %101, 4, !dbg !241
  br i1 %102, label %41, label %77, !dbg !183, !llvm.loop !242
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #2

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #2

; Function Attrs: mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.exp2.f32(float) #3

; Function Attrs: convergent mustprogress nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #5

attributes #0 = { mustprogress nofree norecurse nosync nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #1 = { convergent mustprogress nofree norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #2 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { mustprogress nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { convergent mustprogress nocallback nofree nounwind willreturn }
attributes #5 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.errno.tbaa = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "typical.hip", directory: ".", checksumkind: CSK_MD5, checksum: "ec589072f865f23bca1cdf4388d39492")
!2 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!3 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!4 = !{i32 7, !"Dwarf Version", i32 5}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!6 = !{i32 1, !"wchar_size", i32 4}
!7 = !{i32 8, !"PIC Level", i32 2}
!8 = !{!9, !9, i64 0}
!9 = !{!"int", !10, i64 0}
!10 = !{!"omnipotent char", !11, i64 0}
!11 = !{!"Simple C++ TBAA"}
!12 = distinct !DISubprogram(name: "smooth", scope: !1, file: !1, line: 46, type: !13, scopeLine: 46, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!13 = !DISubroutineType(types: !14)
!14 = !{}
!15 = !DILocation(line: 29, column: 15, scope: !16, inlinedAt: !17)
!16 = distinct !DISubprogram(name: "place", scope: !1, file: !1, line: 28, type: !13, scopeLine: 28, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!17 = distinct !DILocation(line: 47, column: 14, scope: !12)
!18 = !DILocation(line: 29, column: 51, scope: !16, inlinedAt: !17)
!19 = !{i16 1, i16 1025}
!20 = !DILocation(line: 29, column: 49, scope: !16, inlinedAt: !17)
!21 = !DILocation(line: 29, column: 89, scope: !16, inlinedAt: !17)
!22 = !DILocation(line: 29, column: 87, scope: !16, inlinedAt: !17)
!23 = !DILocation(line: 30, column: 15, scope: !16, inlinedAt: !17)
!24 = !DILocation(line: 48, column: 12, scope: !12)
!25 = !DILocation(line: 48, column: 22, scope: !12)
!26 = !DILocation(line: 50, column: 26, scope: !12)
!27 = !DILocation(line: 50, column: 35, scope: !12)
!28 = !DILocation(line: 50, column: 18, scope: !12)
!29 = !{!10, !10, i64 0}
!30 = !DILocation(line: 52, column: 27, scope: !12)
!31 = !DILocation(line: 52, column: 3, scope: !12)
!32 = !DILocation(line: 52, column: 16, scope: !12)
!33 = !DILocation(line: 0, scope: !12)
!34 = !DILocation(line: 61, column: 39, scope: !12)
!35 = !DILocation(line: 61, column: 31, scope: !12)
!36 = !DILocation(line: 53, column: 58, scope: !12)
!37 = !DILocation(line: 25, column: 16, scope: !38, inlinedAt: !39)
!38 = distinct !DISubprogram(name: "clamp<int>", scope: !1, file: !1, line: 24, type: !13, scopeLine: 24, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!39 = distinct !DILocation(line: 53, column: 47, scope: !12)
!40 = !DILocation(line: 25, column: 10, scope: !38, inlinedAt: !39)
!41 = !DILocation(line: 53, column: 45, scope: !12)
!42 = !DILocation(line: 54, column: 9, scope: !12)
!43 = !DILocation(line: 40, column: 20, scope: !44, inlinedAt: !45)
!44 = distinct !DISubprogram(name: "weigh", scope: !1, file: !1, line: 39, type: !13, scopeLine: 39, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!45 = distinct !DILocation(line: 55, column: 18, scope: !12)
!46 = !DILocation(line: 41, column: 55, scope: !44, inlinedAt: !45)
!47 = !DILocation(line: 41, column: 62, scope: !44, inlinedAt: !45)
!48 = !DILocation(line: 41, column: 73, scope: !44, inlinedAt: !45)
!49 = !DILocation(line: 41, column: 80, scope: !44, inlinedAt: !45)
!50 = !DILocation(line: 41, column: 71, scope: !44, inlinedAt: !45)
!51 = !DILocation(line: 41, column: 91, scope: !44, inlinedAt: !45)
!52 = !DILocation(line: 41, column: 98, scope: !44, inlinedAt: !45)
!53 = !DILocation(line: 41, column: 89, scope: !44, inlinedAt: !45)
!54 = !DILocation(line: 41, column: 52, scope: !44, inlinedAt: !45)
!55 = !DILocation(line: 41, column: 18, scope: !44, inlinedAt: !45)
!56 = !DILocation(line: 42, column: 19, scope: !44, inlinedAt: !45)
!57 = !DILocation(line: 42, column: 17, scope: !44, inlinedAt: !45)
!58 = !DILocation(line: 56, column: 5, scope: !12)
!59 = !DILocation(line: 52, column: 39, scope: !12)
!60 = distinct !{!60, !31, !61, !62, !63}
!61 = !DILocation(line: 60, column: 3, scope: !12)
!62 = !{!"llvm.loop.mustprogress"}
!63 = !{!"llvm.loop.unroll.disable"}
!64 = !DILocation(line: 61, column: 57, scope: !12)
!65 = !DILocation(line: 61, column: 55, scope: !12)
!66 = !DILocation(line: 61, column: 3, scope: !12)
!67 = !DILocation(line: 61, column: 29, scope: !12)
!68 = !DILocation(line: 62, column: 1, scope: !12)
!69 = distinct !DISubprogram(name: "multiply", scope: !1, file: !1, line: 64, type: !13, scopeLine: 64, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!70 = !DILocation(line: 29, column: 15, scope: !16, inlinedAt: !71)
!71 = distinct !DILocation(line: 66, column: 14, scope: !69)
!72 = !DILocation(line: 29, column: 51, scope: !16, inlinedAt: !71)
!73 = !DILocation(line: 29, column: 49, scope: !16, inlinedAt: !71)
!74 = !DILocation(line: 29, column: 89, scope: !16, inlinedAt: !71)
!75 = !DILocation(line: 29, column: 87, scope: !16, inlinedAt: !71)
!76 = !DILocation(line: 30, column: 15, scope: !16, inlinedAt: !71)
!77 = !DILocation(line: 69, column: 21, scope: !69)
!78 = !DILocation(line: 69, column: 3, scope: !69)
!79 = !DILocation(line: 74, column: 42, scope: !69)
!80 = !DILocation(line: 74, column: 58, scope: !69)
!81 = !DILocation(line: 79, column: 3, scope: !69)
!82 = !DILocation(line: 70, column: 22, scope: !69)
!83 = !DILocation(line: 70, column: 31, scope: !69)
!84 = !DILocation(line: 70, column: 18, scope: !69)
!85 = !{!86, !86, i64 0}
!86 = !{!"_Float16", !10, i64 0}
!87 = !DILocation(line: 70, column: 16, scope: !69)
!88 = !{!89, !89, i64 0}
!89 = !{!"float", !10, i64 0}
!90 = !DILocation(line: 34, column: 3, scope: !91, inlinedAt: !92)
!91 = distinct !DISubprogram(name: "barrier", scope: !1, file: !1, line: 33, type: !13, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!92 = distinct !DILocation(line: 71, column: 5, scope: !69)
!93 = !DILocation(line: 35, column: 3, scope: !91, inlinedAt: !92)
!94 = !DILocation(line: 36, column: 3, scope: !91, inlinedAt: !92)
!95 = !DILocation(line: 73, column: 10, scope: !69)
!96 = !DILocation(line: 74, column: 66, scope: !69)
!97 = !DILocation(line: 75, column: 20, scope: !69)
!98 = !DILocation(line: 75, column: 40, scope: !69)
!99 = !DILocation(line: 75, column: 48, scope: !69)
!100 = !DILocation(line: 75, column: 39, scope: !69)
!101 = !DILocation(line: 75, column: 37, scope: !69)
!102 = !DILocation(line: 75, column: 56, scope: !69)
!103 = !DILocation(line: 75, column: 80, scope: !69)
!104 = !DILocation(line: 75, column: 88, scope: !69)
!105 = !DILocation(line: 75, column: 79, scope: !69)
!106 = !DILocation(line: 75, column: 77, scope: !69)
!107 = !DILocation(line: 75, column: 54, scope: !69)
!108 = !DILocation(line: 75, column: 17, scope: !69)
!109 = !DILocation(line: 34, column: 3, scope: !91, inlinedAt: !110)
!110 = distinct !DILocation(line: 77, column: 5, scope: !69)
!111 = !DILocation(line: 35, column: 3, scope: !91, inlinedAt: !110)
!112 = !DILocation(line: 36, column: 3, scope: !91, inlinedAt: !110)
!113 = !DILocation(line: 69, column: 32, scope: !69)
!114 = distinct !{!114, !78, !115, !62, !63}
!115 = !DILocation(line: 78, column: 3, scope: !69)
!116 = !DILocation(line: 81, column: 1, scope: !69)
!117 = !DILocation(line: 80, column: 43, scope: !69)
!118 = !DILocation(line: 80, column: 17, scope: !69)
!119 = !DILocation(line: 80, column: 24, scope: !69)
!120 = !DILocation(line: 80, column: 33, scope: !69)
!121 = !DILocation(line: 80, column: 5, scope: !69)
!122 = !DILocation(line: 80, column: 41, scope: !69)
!123 = !DILocation(line: 79, column: 33, scope: !69)
!124 = !DILocation(line: 79, column: 25, scope: !69)
!125 = distinct !{!125, !81, !126, !62, !63}
!126 = !DILocation(line: 80, column: 51, scope: !69)
!127 = distinct !DISubprogram(name: "normalize", scope: !1, file: !1, line: 83, type: !13, scopeLine: 83, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!128 = !DILocation(line: 29, column: 15, scope: !16, inlinedAt: !129)
!129 = distinct !DILocation(line: 84, column: 14, scope: !127)
!130 = !DILocation(line: 29, column: 51, scope: !16, inlinedAt: !129)
!131 = !DILocation(line: 29, column: 49, scope: !16, inlinedAt: !129)
!132 = !DILocation(line: 29, column: 89, scope: !16, inlinedAt: !129)
!133 = !DILocation(line: 29, column: 87, scope: !16, inlinedAt: !129)
!134 = !DILocation(line: 30, column: 15, scope: !16, inlinedAt: !129)
!135 = !DILocation(line: 85, column: 30, scope: !127)
!136 = !DILocation(line: 85, column: 38, scope: !127)
!137 = !DILocation(line: 85, column: 36, scope: !127)
!138 = !DILocation(line: 85, column: 23, scope: !127)
!139 = !DILocation(line: 87, column: 24, scope: !127)
!140 = !DILocation(line: 87, column: 3, scope: !127)
!141 = !DILocation(line: 89, column: 78, scope: !127)
!142 = !DILocation(line: 89, column: 57, scope: !127)
!143 = !DILocation(line: 0, scope: !127)
!144 = !DILocation(line: 89, column: 55, scope: !127)
!145 = !DILocation(line: 89, column: 64, scope: !127)
!146 = !DILocation(line: 89, column: 17, scope: !127)
!147 = !DILocation(line: 90, column: 21, scope: !127)
!148 = !DILocation(line: 90, column: 3, scope: !127)
!149 = !DILocation(line: 88, column: 17, scope: !127)
!150 = !DILocation(line: 19, column: 9, scope: !151, inlinedAt: !152)
!151 = distinct !DISubprogram(name: "add", scope: !1, file: !1, line: 18, type: !13, scopeLine: 18, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!152 = distinct !DILocation(line: 88, column: 13, scope: !127)
!153 = !DILocation(line: 20, column: 22, scope: !151, inlinedAt: !152)
!154 = !DILocation(line: 20, column: 13, scope: !151, inlinedAt: !152)
!155 = !DILocation(line: 87, column: 36, scope: !127)
!156 = distinct !{!156, !140, !157, !62, !63}
!157 = !DILocation(line: 88, column: 23, scope: !127)
!158 = !DILocation(line: 92, column: 18, scope: !127)
!159 = !DILocation(line: 94, column: 1, scope: !127)
!160 = !DILocation(line: 91, column: 23, scope: !127)
!161 = !DILocation(line: 91, column: 21, scope: !127)
!162 = !DILocation(line: 91, column: 5, scope: !127)
!163 = !DILocation(line: 91, column: 12, scope: !127)
!164 = !DILocation(line: 92, column: 28, scope: !127)
!165 = !DILocation(line: 92, column: 21, scope: !127)
!166 = !DILocation(line: 90, column: 32, scope: !127)
!167 = distinct !{!167, !148, !168, !62, !63}
!168 = !DILocation(line: 93, column: 3, scope: !127)
!169 = distinct !DISubprogram(name: "unpack", scope: !1, file: !1, line: 115, type: !13, scopeLine: 115, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!170 = !DILocation(line: 29, column: 15, scope: !16, inlinedAt: !171)
!171 = distinct !DILocation(line: 117, column: 14, scope: !169)
!172 = !DILocation(line: 29, column: 51, scope: !16, inlinedAt: !171)
!173 = !DILocation(line: 29, column: 49, scope: !16, inlinedAt: !171)
!174 = !DILocation(line: 29, column: 89, scope: !16, inlinedAt: !171)
!175 = !DILocation(line: 29, column: 87, scope: !16, inlinedAt: !171)
!176 = !DILocation(line: 30, column: 15, scope: !16, inlinedAt: !171)
!177 = !DILocation(line: 119, column: 3, scope: !169)
!178 = !DILocation(line: 121, column: 36, scope: !169)
!179 = !DILocation(line: 121, column: 24, scope: !169)
!180 = !{!181, !86, i64 0}
!181 = !{!"_ZTS5Block", !86, i64 0, !86, i64 2, !10, i64 4}
!182 = !{!181, !86, i64 2}
!183 = !DILocation(line: 122, column: 3, scope: !169)
!184 = !DILocation(line: 120, column: 35, scope: !169)
!185 = !DILocation(line: 120, column: 31, scope: !169)
!186 = !DILocation(line: 120, column: 18, scope: !169)
!187 = !DILocation(line: 120, column: 43, scope: !169)
!188 = !DILocation(line: 120, column: 15, scope: !169)
!189 = !DILocation(line: 119, column: 29, scope: !169)
!190 = !DILocation(line: 119, column: 21, scope: !169)
!191 = distinct !{!191, !177, !192, !62, !63}
!192 = !DILocation(line: 120, column: 57, scope: !169)
!193 = !DILocation(line: 102, column: 13, scope: !194, inlinedAt: !195)
!194 = distinct !DISubprogram(name: "measure", scope: !1, file: !1, line: 101, type: !13, scopeLine: 101, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!195 = distinct !DILocation(line: 126, column: 18, scope: !169)
!196 = !DILocation(line: 103, column: 13, scope: !194, inlinedAt: !195)
!197 = !DILocation(line: 103, column: 5, scope: !194, inlinedAt: !195)
!198 = !DILocation(line: 106, column: 17, scope: !194, inlinedAt: !195)
!199 = !DILocation(line: 19, column: 9, scope: !151, inlinedAt: !200)
!200 = distinct !DILocation(line: 106, column: 13, scope: !194, inlinedAt: !195)
!201 = !DILocation(line: 20, column: 22, scope: !151, inlinedAt: !200)
!202 = !DILocation(line: 20, column: 13, scope: !151, inlinedAt: !200)
!203 = !DILocation(line: 105, column: 27, scope: !194, inlinedAt: !195)
!204 = !DILocation(line: 105, column: 21, scope: !194, inlinedAt: !195)
!205 = !DILocation(line: 105, column: 3, scope: !194, inlinedAt: !195)
!206 = distinct !{!206, !205, !207, !62, !63}
!207 = !DILocation(line: 106, column: 26, scope: !194, inlinedAt: !195)
!208 = !DILocation(line: 108, column: 1, scope: !194, inlinedAt: !195)
!209 = !DILocation(line: 0, scope: !194, inlinedAt: !195)
!210 = !DILocation(line: 127, column: 3, scope: !169)
!211 = !DILocation(line: 127, column: 17, scope: !169)
!212 = !DILocation(line: 128, column: 10, scope: !169)
!213 = !DILocation(line: 128, column: 30, scope: !169)
!214 = !DILocation(line: 128, column: 45, scope: !169)
!215 = !DILocation(line: 128, column: 3, scope: !169)
!216 = !DILocation(line: 111, column: 18, scope: !217, inlinedAt: !218)
!217 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 110, type: !13, scopeLine: 110, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!218 = distinct !DILocation(line: 128, column: 3, scope: !169)
!219 = !DILocation(line: 111, column: 9, scope: !217, inlinedAt: !218)
!220 = !{!221}
!221 = distinct !{!221, !222, !"_ZL5blendPfPKff: argument 0"}
!222 = distinct !{!222, !"_ZL5blendPfPKff"}
!223 = !DILocation(line: 112, column: 18, scope: !217, inlinedAt: !218)
!224 = !DILocation(line: 112, column: 3, scope: !217, inlinedAt: !218)
!225 = !DILocation(line: 112, column: 9, scope: !217, inlinedAt: !218)
!226 = !DILocation(line: 129, column: 1, scope: !169)
!227 = !DILocation(line: 123, column: 31, scope: !169)
!228 = !DILocation(line: 123, column: 51, scope: !169)
!229 = !DILocation(line: 123, column: 48, scope: !169)
!230 = !DILocation(line: 123, column: 61, scope: !169)
!231 = !DILocation(line: 123, column: 18, scope: !169)
!232 = !DILocation(line: 123, column: 23, scope: !169)
!233 = !DILocation(line: 123, column: 28, scope: !169)
!234 = !DILocation(line: 124, column: 48, scope: !169)
!235 = !DILocation(line: 124, column: 37, scope: !169)
!236 = !DILocation(line: 124, column: 59, scope: !169)
!237 = !DILocation(line: 124, column: 18, scope: !169)
!238 = !DILocation(line: 124, column: 5, scope: !169)
!239 = !DILocation(line: 124, column: 23, scope: !169)
!240 = !DILocation(line: 122, column: 27, scope: !169)
!241 = !DILocation(line: 122, column: 21, scope: !169)
!242 = distinct !{!242, !183, !243, !62, !63}
!243 = !DILocation(line: 125, column: 3, scope: !169)
