; ModuleID = 'typical.hip'
source_filename = "typical.hip"
target datalayout = "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

%struct.Index = type { i32, i32 }
%struct.Moments = type { float, float }
%struct.Block = type { half, half, [60 x i8] }

$_ZN7Moments3addEf = comdat any

@_ZZ8multiplyE4tile = internal addrspace(3) global [260 x float] undef, align 16
@_ZZ6unpackE6shifts = internal addrspace(4) constant [4 x i32] [i32 0, i32 4, i32 2, i32 6], align 16
@_ZZ6unpackE6shifts.const = private unnamed_addr addrspace(4) constant [4 x i32] [i32 0, i32 4, i32 2, i32 6], align 16
@.str = private unnamed_addr addrspace(4) constant [10 x i8] c"workgroup\00", align 1
@__hip_cuid_ = addrspace(1) global i8 0
@llvm.compiler.used = appending addrspace(1) global [1 x ptr] [ptr addrspacecast (ptr addrspace(1) @__hip_cuid_ to ptr)], section "llvm.metadata"

; Function Attrs: convergent mustprogress norecurse nounwind
define protected amdgpu_kernel void @smooth(ptr addrspace(1) noundef %0, ptr addrspace(1) noundef %1, ptr addrspace(4) noundef byref(%struct.Index) align 4 %2, i32 noundef %3, float noundef %4, i32 noundef %5) #0 {
  %7 = alloca ptr, align 8, addrspace(5)
  %8 = alloca ptr, align 8, addrspace(5)
  %9 = alloca %struct.Index, align 4, addrspace(5)
  %10 = alloca ptr, align 8, addrspace(5)
  %11 = alloca ptr, align 8, addrspace(5)
  %12 = alloca i32, align 4, addrspace(5)
  %13 = alloca float, align 4, addrspace(5)
  %14 = alloca i32, align 4, addrspace(5)
  %15 = alloca %struct.Index, align 4, addrspace(5)
  %16 = alloca i32, align 4, addrspace(5)
  %17 = alloca <4 x float>, align 16, addrspace(5)
  %18 = alloca <4 x float>, align 16, addrspace(5)
  %19 = alloca float, align 4, addrspace(5)
  %20 = alloca i32, align 4, addrspace(5)
  %21 = alloca ptr, align 8, addrspace(5)
  %22 = alloca i32, align 4, addrspace(5)
  %23 = addrspacecast ptr addrspace(5) %7 to ptr
  %24 = addrspacecast ptr addrspace(5) %8 to ptr
  %25 = addrspacecast ptr addrspace(5) %9 to ptr
  %26 = addrspacecast ptr addrspace(5) %10 to ptr
  %27 = addrspacecast ptr addrspace(5) %11 to ptr
  %28 = addrspacecast ptr addrspace(5) %12 to ptr
  %29 = addrspacecast ptr addrspace(5) %13 to ptr
  %30 = addrspacecast ptr addrspace(5) %14 to ptr
  %31 = addrspacecast ptr addrspace(5) %15 to ptr
  %32 = addrspacecast ptr addrspace(5) %16 to ptr
  %33 = addrspacecast ptr addrspace(5) %17 to ptr
  %34 = addrspacecast ptr addrspace(5) %18 to ptr
  %35 = addrspacecast ptr addrspace(5) %19 to ptr
  %36 = addrspacecast ptr addrspace(5) %20 to ptr
  %37 = addrspacecast ptr addrspace(5) %21 to ptr
  %38 = addrspacecast ptr addrspace(5) %22 to ptr
  store ptr addrspace(1) %0, ptr %23, align 8
  %39 = load ptr, ptr %23, align 8, !tbaa !8
  store ptr addrspace(1) %1, ptr %24, align 8
  %40 = load ptr, ptr %24, align 8, !tbaa !8
  call void @llvm.memcpy.p0.p4.i64(ptr align 4 %25, ptr addrspace(4) align 4 %2, i64 8, i1 false)
  store ptr %39, ptr %26, align 8, !tbaa !8
  store ptr %40, ptr %27, align 8, !tbaa !8
  store i32 %3, ptr %28, align 4, !tbaa !4
  store float %4, ptr %29, align 4, !tbaa !10
  store i32 %5, ptr %30, align 4, !tbaa !4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %15) #8
  %41 = call [2 x i32] @_ZL5placev() #9
  store [2 x i32] %41, ptr %31, align 4
  %42 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 0
  %43 = load i32, ptr %42, align 4, !tbaa !12
  %44 = getelementptr inbounds nuw %struct.Index, ptr %25, i32 0, i32 0
  %45 = load i32, ptr %44, align 4, !tbaa !12
  %46 = icmp sge i32 %43, %45
  br i1 %46, label %53, label %47

47:                                               ; preds = %6
  %48 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 1
  %49 = load i32, ptr %48, align 4, !tbaa !14
  %50 = getelementptr inbounds nuw %struct.Index, ptr %25, i32 0, i32 1
  %51 = load i32, ptr %50, align 4, !tbaa !14
  %52 = icmp sge i32 %49, %51
  br i1 %52, label %53, label %54

53:                                               ; preds = %47, %6
  store i32 1, ptr %32, align 4
  br label %137

54:                                               ; preds = %47
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %17) #8
  %55 = load ptr, ptr %26, align 8, !tbaa !8
  %56 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 1
  %57 = load i32, ptr %56, align 4, !tbaa !14
  %58 = getelementptr inbounds nuw %struct.Index, ptr %25, i32 0, i32 0
  %59 = load i32, ptr %58, align 4, !tbaa !12
  %60 = mul nsw i32 %57, %59
  %61 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 0
  %62 = load i32, ptr %61, align 4, !tbaa !12
  %63 = add nsw i32 %60, %62
  %64 = sext i32 %63 to i64
  %65 = getelementptr inbounds <4 x float>, ptr %55, i64 %64
  %66 = load <4 x float>, ptr %65, align 16, !tbaa !15
  store <4 x float> %66, ptr %33, align 16, !tbaa !15
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %18) #8
  store <4 x float> zeroinitializer, ptr %34, align 16, !tbaa !15
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %19) #8
  store float 0.000000e+00, ptr %35, align 4, !tbaa !10
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %20) #8
  %67 = load i32, ptr %28, align 4, !tbaa !4
  %68 = sub nsw i32 0, %67
  store i32 %68, ptr %36, align 4, !tbaa !4
  br label %69

69:                                               ; preds = %110, %54
  %70 = load i32, ptr %36, align 4, !tbaa !4
  %71 = load i32, ptr %28, align 4, !tbaa !4
  %72 = icmp sle i32 %70, %71
  br i1 %72, label %74, label %73

73:                                               ; preds = %69
  store i32 2, ptr %32, align 4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %20) #8
  br label %113

74:                                               ; preds = %69
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %21) #8
  %75 = load ptr, ptr %26, align 8, !tbaa !8
  %76 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 1
  %77 = load i32, ptr %76, align 4, !tbaa !14
  %78 = getelementptr inbounds nuw %struct.Index, ptr %25, i32 0, i32 0
  %79 = load i32, ptr %78, align 4, !tbaa !12
  %80 = mul nsw i32 %77, %79
  %81 = sext i32 %80 to i64
  %82 = getelementptr inbounds <4 x float>, ptr %75, i64 %81
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %22) #8
  %83 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 0
  %84 = load i32, ptr %83, align 4, !tbaa !12
  %85 = load i32, ptr %36, align 4, !tbaa !4
  %86 = add nsw i32 %84, %85
  store i32 %86, ptr %38, align 4, !tbaa !4
  %87 = getelementptr inbounds nuw %struct.Index, ptr %25, i32 0, i32 0
  %88 = load i32, ptr %87, align 4, !tbaa !12
  %89 = sub nsw i32 %88, 1
  %90 = call noundef i32 @_ZL5clampIiET_RKS0_S0_S0_(ptr noundef nonnull align 4 dereferenceable(4) %38, i32 noundef 0, i32 noundef %89) #9
  %91 = sext i32 %90 to i64
  %92 = getelementptr inbounds <4 x float>, ptr %82, i64 %91
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %22) #8
  store ptr %92, ptr %37, align 8, !tbaa !8
  %93 = load i32, ptr %30, align 4, !tbaa !4
  %94 = icmp ne i32 %93, 0
  br i1 %94, label %95, label %102

95:                                               ; preds = %74
  %96 = load ptr, ptr %37, align 8, !tbaa !8
  %97 = load <4 x float>, ptr %33, align 16, !tbaa !15
  %98 = load float, ptr %29, align 4, !tbaa !10
  %99 = call contract noundef float @_ZL5weighPKDv4_fPS_S_f(ptr noundef %96, ptr noundef %34, <4 x float> noundef %97, float noundef %98) #9
  %100 = load float, ptr %35, align 4, !tbaa !10
  %101 = fadd contract float %100, %99
  store float %101, ptr %35, align 4, !tbaa !10
  br label %109

102:                                              ; preds = %74
  %103 = load ptr, ptr %37, align 8, !tbaa !8
  %104 = load <4 x float>, ptr %103, align 16, !tbaa !15
  %105 = load <4 x float>, ptr %34, align 16, !tbaa !15
  %106 = fadd contract <4 x float> %105, %104
  store <4 x float> %106, ptr %34, align 16, !tbaa !15
  %107 = load float, ptr %35, align 4, !tbaa !10
  %108 = fadd contract float %107, 1.000000e+00
  store float %108, ptr %35, align 4, !tbaa !10
  br label %109

109:                                              ; preds = %102, %95
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %21) #8
  br label %110

110:                                              ; preds = %109
  %111 = load i32, ptr %36, align 4, !tbaa !4
  %112 = add nsw i32 %111, 1
  store i32 %112, ptr %36, align 4, !tbaa !4
  br label %69, !llvm.loop !16

113:                                              ; preds = %73
  %114 = load float, ptr %35, align 4, !tbaa !10
  %115 = fcmp contract ogt float %114, 0x3EB0C6F7A0000000
  br i1 %115, label %116, label %122

116:                                              ; preds = %113
  %117 = load <4 x float>, ptr %34, align 16, !tbaa !15
  %118 = load float, ptr %35, align 4, !tbaa !10
  %119 = insertelement <4 x float> poison, float %118, i64 0
  %120 = shufflevector <4 x float> %119, <4 x float> poison, <4 x i32> zeroinitializer
  %121 = fdiv contract <4 x float> %117, %120
  br label %124

122:                                              ; preds = %113
  %123 = load <4 x float>, ptr %33, align 16, !tbaa !15
  br label %124

124:                                              ; preds = %122, %116
  %125 = phi contract <4 x float> [ %121, %116 ], [ %123, %122 ]
  %126 = load ptr, ptr %27, align 8, !tbaa !8
  %127 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 1
  %128 = load i32, ptr %127, align 4, !tbaa !14
  %129 = getelementptr inbounds nuw %struct.Index, ptr %25, i32 0, i32 0
  %130 = load i32, ptr %129, align 4, !tbaa !12
  %131 = mul nsw i32 %128, %130
  %132 = getelementptr inbounds nuw %struct.Index, ptr %31, i32 0, i32 0
  %133 = load i32, ptr %132, align 4, !tbaa !12
  %134 = add nsw i32 %131, %133
  %135 = sext i32 %134 to i64
  %136 = getelementptr inbounds <4 x float>, ptr %126, i64 %135
  store <4 x float> %125, ptr %136, align 16, !tbaa !15
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %19) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %18) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %17) #8
  store i32 0, ptr %32, align 4
  br label %137

137:                                              ; preds = %124, %53
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %15) #8
  %138 = load i32, ptr %32, align 4
  switch i32 %138, label %140 [
    i32 0, label %139
    i32 1, label %139
  ]

139:                                              ; preds = %137, %137
  ret void

140:                                              ; preds = %137
  unreachable
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p4.i64(ptr noalias writeonly captures(none), ptr addrspace(4) noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: convergent mustprogress nounwind
define internal [2 x i32] @_ZL5placev() #3 {
  %1 = alloca %struct.Index, align 4, addrspace(5)
  %2 = addrspacecast ptr addrspace(5) %1 to ptr
  %3 = getelementptr inbounds nuw %struct.Index, ptr %2, i32 0, i32 0
  %4 = call i32 @llvm.amdgcn.workgroup.id.x()
  %5 = call align 8 dereferenceable(256) ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %6 = getelementptr i8, ptr addrspace(4) %5, i32 12
  %7 = load i16, ptr addrspace(4) %6, align 2, !range !18, !invariant.load !19, !noundef !19
  %8 = zext i16 %7 to i32
  %9 = mul i32 %4, %8
  %10 = call i32 @llvm.amdgcn.workitem.id.x()
  %11 = add i32 %9, %10
  store i32 %11, ptr %3, align 4, !tbaa !12
  %12 = getelementptr inbounds nuw %struct.Index, ptr %2, i32 0, i32 1
  %13 = call i32 @llvm.amdgcn.workgroup.id.y()
  store i32 %13, ptr %12, align 4, !tbaa !14
  %14 = load [2 x i32], ptr %2, align 4
  ret [2 x i32] %14
}

; Function Attrs: convergent mustprogress nounwind
define internal noundef i32 @_ZL5clampIiET_RKS0_S0_S0_(ptr noundef nonnull align 4 dereferenceable(4) %0, i32 noundef %1, i32 noundef %2) #3 {
  %4 = alloca i32, align 4, addrspace(5)
  %5 = alloca ptr, align 8, addrspace(5)
  %6 = alloca i32, align 4, addrspace(5)
  %7 = alloca i32, align 4, addrspace(5)
  %8 = addrspacecast ptr addrspace(5) %4 to ptr
  %9 = addrspacecast ptr addrspace(5) %5 to ptr
  %10 = addrspacecast ptr addrspace(5) %6 to ptr
  %11 = addrspacecast ptr addrspace(5) %7 to ptr
  store ptr %0, ptr %9, align 8, !tbaa !20
  store i32 %1, ptr %10, align 4, !tbaa !4
  store i32 %2, ptr %11, align 4, !tbaa !4
  %12 = load ptr, ptr %9, align 8, !tbaa !20, !nonnull !19, !align !22
  %13 = load i32, ptr %12, align 4, !tbaa !4
  %14 = load i32, ptr %10, align 4, !tbaa !4
  %15 = icmp slt i32 %13, %14
  br i1 %15, label %16, label %18

16:                                               ; preds = %3
  %17 = load i32, ptr %10, align 4, !tbaa !4
  br label %30

18:                                               ; preds = %3
  %19 = load ptr, ptr %9, align 8, !tbaa !20, !nonnull !19, !align !22
  %20 = load i32, ptr %19, align 4, !tbaa !4
  %21 = load i32, ptr %11, align 4, !tbaa !4
  %22 = icmp sgt i32 %20, %21
  br i1 %22, label %23, label %25

23:                                               ; preds = %18
  %24 = load i32, ptr %11, align 4, !tbaa !4
  br label %28

25:                                               ; preds = %18
  %26 = load ptr, ptr %9, align 8, !tbaa !20, !nonnull !19, !align !22
  %27 = load i32, ptr %26, align 4, !tbaa !4
  br label %28

28:                                               ; preds = %25, %23
  %29 = phi i32 [ %24, %23 ], [ %27, %25 ]
  br label %30

30:                                               ; preds = %28, %16
  %31 = phi i32 [ %17, %16 ], [ %29, %28 ]
  ret i32 %31
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p5(ptr addrspace(5) captures(none)) #2

; Function Attrs: convergent mustprogress nounwind
define internal noundef float @_ZL5weighPKDv4_fPS_S_f(ptr noalias noundef %0, ptr noalias noundef %1, <4 x float> noundef %2, float noundef %3) #3 {
  %5 = alloca float, align 4, addrspace(5)
  %6 = alloca ptr, align 8, addrspace(5)
  %7 = alloca ptr, align 8, addrspace(5)
  %8 = alloca <4 x float>, align 16, addrspace(5)
  %9 = alloca float, align 4, addrspace(5)
  %10 = alloca <4 x float>, align 16, addrspace(5)
  %11 = alloca float, align 4, addrspace(5)
  %12 = alloca i32, align 4, addrspace(5)
  %13 = addrspacecast ptr addrspace(5) %5 to ptr
  %14 = addrspacecast ptr addrspace(5) %6 to ptr
  %15 = addrspacecast ptr addrspace(5) %7 to ptr
  %16 = addrspacecast ptr addrspace(5) %8 to ptr
  %17 = addrspacecast ptr addrspace(5) %9 to ptr
  %18 = addrspacecast ptr addrspace(5) %10 to ptr
  %19 = addrspacecast ptr addrspace(5) %11 to ptr
  store ptr %0, ptr %14, align 8, !tbaa !8
  store ptr %1, ptr %15, align 8, !tbaa !8
  store <4 x float> %2, ptr %16, align 16, !tbaa !15
  store float %3, ptr %17, align 4, !tbaa !10
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %10) #8
  %20 = load ptr, ptr %14, align 8, !tbaa !8
  %21 = load <4 x float>, ptr %20, align 16, !tbaa !15
  %22 = load <4 x float>, ptr %16, align 16, !tbaa !15
  %23 = fsub contract <4 x float> %21, %22
  store <4 x float> %23, ptr %18, align 16, !tbaa !15
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %11) #8
  %24 = load float, ptr %17, align 4, !tbaa !10
  %25 = fneg contract float %24
  %26 = load <4 x float>, ptr %18, align 16
  %27 = extractelement <4 x float> %26, i64 0
  %28 = load <4 x float>, ptr %18, align 16
  %29 = extractelement <4 x float> %28, i64 0
  %30 = fmul contract float %27, %29
  %31 = load <4 x float>, ptr %18, align 16
  %32 = extractelement <4 x float> %31, i64 1
  %33 = load <4 x float>, ptr %18, align 16
  %34 = extractelement <4 x float> %33, i64 1
  %35 = fmul contract float %32, %34
  %36 = fadd contract float %30, %35
  %37 = load <4 x float>, ptr %18, align 16
  %38 = extractelement <4 x float> %37, i64 2
  %39 = load <4 x float>, ptr %18, align 16
  %40 = extractelement <4 x float> %39, i64 2
  %41 = fmul contract float %38, %40
  %42 = fadd contract float %36, %41
  %43 = fmul contract float %25, %42
  %44 = call contract float @llvm.amdgcn.exp2.f32(float %43)
  store float %44, ptr %19, align 4, !tbaa !10
  %45 = load ptr, ptr %14, align 8, !tbaa !8
  %46 = load <4 x float>, ptr %45, align 16, !tbaa !15
  %47 = load float, ptr %19, align 4, !tbaa !10
  %48 = insertelement <4 x float> poison, float %47, i64 0
  %49 = shufflevector <4 x float> %48, <4 x float> poison, <4 x i32> zeroinitializer
  %50 = fmul contract <4 x float> %46, %49
  %51 = load ptr, ptr %15, align 8, !tbaa !8
  %52 = load <4 x float>, ptr %51, align 16, !tbaa !15
  %53 = fadd contract <4 x float> %52, %50
  store <4 x float> %53, ptr %51, align 16, !tbaa !15
  %54 = load float, ptr %19, align 4, !tbaa !10
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %11) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %10) #8
  ret float %54
}

; Function Attrs: convergent mustprogress norecurse nounwind
define protected amdgpu_kernel void @multiply(ptr addrspace(1) noalias noundef %0, ptr addrspace(1) noalias noundef %1, ptr addrspace(1) noalias noundef %2, i32 noundef %3, i32 noundef %4) #0 {
  %6 = alloca ptr, align 8, addrspace(5)
  %7 = alloca ptr, align 8, addrspace(5)
  %8 = alloca ptr, align 8, addrspace(5)
  %9 = alloca ptr, align 8, addrspace(5)
  %10 = alloca ptr, align 8, addrspace(5)
  %11 = alloca ptr, align 8, addrspace(5)
  %12 = alloca i32, align 4, addrspace(5)
  %13 = alloca i32, align 4, addrspace(5)
  %14 = alloca %struct.Index, align 4, addrspace(5)
  %15 = alloca i32, align 4, addrspace(5)
  %16 = alloca [4 x float], align 16, addrspace(5)
  %17 = alloca i32, align 4, addrspace(5)
  %18 = alloca i32, align 4, addrspace(5)
  %19 = alloca i32, align 4, addrspace(5)
  %20 = alloca ptr, align 8, addrspace(5)
  %21 = alloca i32, align 4, addrspace(5)
  %22 = addrspacecast ptr addrspace(5) %6 to ptr
  %23 = addrspacecast ptr addrspace(5) %7 to ptr
  %24 = addrspacecast ptr addrspace(5) %8 to ptr
  %25 = addrspacecast ptr addrspace(5) %9 to ptr
  %26 = addrspacecast ptr addrspace(5) %10 to ptr
  %27 = addrspacecast ptr addrspace(5) %11 to ptr
  %28 = addrspacecast ptr addrspace(5) %12 to ptr
  %29 = addrspacecast ptr addrspace(5) %13 to ptr
  %30 = addrspacecast ptr addrspace(5) %14 to ptr
  %31 = addrspacecast ptr addrspace(5) %15 to ptr
  %32 = addrspacecast ptr addrspace(5) %16 to ptr
  %33 = addrspacecast ptr addrspace(5) %17 to ptr
  %34 = addrspacecast ptr addrspace(5) %18 to ptr
  %35 = addrspacecast ptr addrspace(5) %19 to ptr
  %36 = addrspacecast ptr addrspace(5) %20 to ptr
  %37 = addrspacecast ptr addrspace(5) %21 to ptr
  store ptr addrspace(1) %0, ptr %22, align 8
  %38 = load ptr, ptr %22, align 8, !tbaa !23
  store ptr addrspace(1) %1, ptr %23, align 8
  %39 = load ptr, ptr %23, align 8, !tbaa !25
  store ptr addrspace(1) %2, ptr %24, align 8
  %40 = load ptr, ptr %24, align 8, !tbaa !27
  store ptr %38, ptr %25, align 8, !tbaa !23
  store ptr %39, ptr %26, align 8, !tbaa !25
  store ptr %40, ptr %27, align 8, !tbaa !27
  store i32 %3, ptr %28, align 4, !tbaa !4
  store i32 %4, ptr %29, align 4, !tbaa !4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %14) #8
  %41 = call [2 x i32] @_ZL5placev() #9
  store [2 x i32] %41, ptr %30, align 4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %15) #8
  %42 = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %42, ptr %31, align 4, !tbaa !4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %16) #8
  call void @llvm.memset.p0.i64(ptr align 16 %32, i8 0, i64 16, i1 false)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %17) #8
  store i32 0, ptr %33, align 4, !tbaa !4
  br label %43

43:                                               ; preds = %119, %5
  %44 = load i32, ptr %33, align 4, !tbaa !4
  %45 = load i32, ptr %28, align 4, !tbaa !4
  %46 = icmp slt i32 %44, %45
  br i1 %46, label %48, label %47

47:                                               ; preds = %43
  store i32 2, ptr %34, align 4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %17) #8
  br label %122

48:                                               ; preds = %43
  %49 = load ptr, ptr %26, align 8, !tbaa !25
  %50 = load i32, ptr %33, align 4, !tbaa !4
  %51 = load i32, ptr %29, align 4, !tbaa !4
  %52 = mul nsw i32 %50, %51
  %53 = getelementptr inbounds nuw %struct.Index, ptr %30, i32 0, i32 0
  %54 = load i32, ptr %53, align 4, !tbaa !12
  %55 = add nsw i32 %52, %54
  %56 = sext i32 %55 to i64
  %57 = getelementptr inbounds half, ptr %49, i64 %56
  %58 = load half, ptr %57, align 2, !tbaa !29
  %59 = fpext contract half %58 to float
  %60 = load i32, ptr %31, align 4, !tbaa !4
  %61 = zext i32 %60 to i64
  %62 = getelementptr inbounds nuw [260 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ8multiplyE4tile to ptr), i64 0, i64 %61
  store float %59, ptr %62, align 4, !tbaa !10
  call void @_ZL7barrierv() #9
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %19) #8
  store i32 0, ptr %35, align 4, !tbaa !4
  br label %63

63:                                               ; preds = %115, %48
  %64 = load i32, ptr %35, align 4, !tbaa !4
  %65 = icmp slt i32 %64, 4
  br i1 %65, label %67, label %66

66:                                               ; preds = %63
  store i32 5, ptr %34, align 4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %19) #8
  br label %118

67:                                               ; preds = %63
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %20) #8
  %68 = load ptr, ptr %25, align 8, !tbaa !23
  %69 = getelementptr inbounds nuw %struct.Index, ptr %30, i32 0, i32 1
  %70 = load i32, ptr %69, align 4, !tbaa !14
  %71 = mul nsw i32 %70, 4
  %72 = load i32, ptr %35, align 4, !tbaa !4
  %73 = add nsw i32 %71, %72
  %74 = sext i32 %73 to i64
  %75 = load i32, ptr %28, align 4, !tbaa !4
  %76 = sext i32 %75 to i64
  %77 = mul nsw i64 %74, %76
  %78 = getelementptr inbounds i8, ptr %68, i64 %77
  %79 = load i32, ptr %33, align 4, !tbaa !4
  %80 = sext i32 %79 to i64
  %81 = getelementptr inbounds i8, ptr %78, i64 %80
  store ptr %81, ptr %36, align 8, !tbaa !23
  %82 = load i32, ptr %31, align 4, !tbaa !4
  %83 = load i32, ptr %35, align 4, !tbaa !4
  %84 = add i32 %82, %83
  %85 = zext i32 %84 to i64
  %86 = getelementptr inbounds nuw [260 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ8multiplyE4tile to ptr), i64 0, i64 %85
  %87 = load float, ptr %86, align 4, !tbaa !10
  %88 = load ptr, ptr %36, align 8, !tbaa !23
  %89 = getelementptr inbounds i8, ptr %88, i64 0
  %90 = load i8, ptr %89, align 1, !tbaa !15
  %91 = sext i8 %90 to i32
  %92 = and i32 %91, 15
  %93 = sitofp i32 %92 to float
  %94 = fmul contract float %87, %93
  %95 = load i32, ptr %31, align 4, !tbaa !4
  %96 = load i32, ptr %35, align 4, !tbaa !4
  %97 = add i32 %95, %96
  %98 = add i32 %97, 1
  %99 = zext i32 %98 to i64
  %100 = getelementptr inbounds nuw [260 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ8multiplyE4tile to ptr), i64 0, i64 %99
  %101 = load float, ptr %100, align 4, !tbaa !10
  %102 = load ptr, ptr %36, align 8, !tbaa !23
  %103 = getelementptr inbounds i8, ptr %102, i64 1
  %104 = load i8, ptr %103, align 1, !tbaa !15
  %105 = sext i8 %104 to i32
  %106 = ashr i32 %105, 4
  %107 = sitofp i32 %106 to float
  %108 = fmul contract float %101, %107
  %109 = fadd contract float %94, %108
  %110 = load i32, ptr %35, align 4, !tbaa !4
  %111 = sext i32 %110 to i64
  %112 = getelementptr inbounds [4 x float], ptr %32, i64 0, i64 %111
  %113 = load float, ptr %112, align 4, !tbaa !10
  %114 = fadd contract float %113, %109
  store float %114, ptr %112, align 4, !tbaa !10
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %20) #8
  br label %115

115:                                              ; preds = %67
  %116 = load i32, ptr %35, align 4, !tbaa !4
  %117 = add nsw i32 %116, 1
  store i32 %117, ptr %35, align 4, !tbaa !4
  br label %63, !llvm.loop !31

118:                                              ; preds = %66
  call void @_ZL7barrierv() #9
  br label %119

119:                                              ; preds = %118
  %120 = load i32, ptr %33, align 4, !tbaa !4
  %121 = add nsw i32 %120, 2
  store i32 %121, ptr %33, align 4, !tbaa !4
  br label %43, !llvm.loop !33

122:                                              ; preds = %47
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %21) #8
  store i32 0, ptr %37, align 4, !tbaa !4
  br label %123

123:                                              ; preds = %145, %122
  %124 = load i32, ptr %37, align 4, !tbaa !4
  %125 = icmp slt i32 %124, 4
  br i1 %125, label %127, label %126

126:                                              ; preds = %123
  store i32 8, ptr %34, align 4
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %21) #8
  br label %148

127:                                              ; preds = %123
  %128 = load i32, ptr %37, align 4, !tbaa !4
  %129 = sext i32 %128 to i64
  %130 = getelementptr inbounds [4 x float], ptr %32, i64 0, i64 %129
  %131 = load float, ptr %130, align 4, !tbaa !10
  %132 = load ptr, ptr %27, align 8, !tbaa !27
  %133 = getelementptr inbounds nuw %struct.Index, ptr %30, i32 0, i32 1
  %134 = load i32, ptr %133, align 4, !tbaa !14
  %135 = mul nsw i32 %134, 4
  %136 = load i32, ptr %37, align 4, !tbaa !4
  %137 = add nsw i32 %135, %136
  %138 = load i32, ptr %29, align 4, !tbaa !4
  %139 = mul nsw i32 %137, %138
  %140 = getelementptr inbounds nuw %struct.Index, ptr %30, i32 0, i32 0
  %141 = load i32, ptr %140, align 4, !tbaa !12
  %142 = add nsw i32 %139, %141
  %143 = sext i32 %142 to i64
  %144 = getelementptr inbounds float, ptr %132, i64 %143
  store float %131, ptr %144, align 4, !tbaa !10
  br label %145

145:                                              ; preds = %127
  %146 = load i32, ptr %37, align 4, !tbaa !4
  %147 = add nsw i32 %146, 1
  store i32 %147, ptr %37, align 4, !tbaa !4
  br label %123, !llvm.loop !34

148:                                              ; preds = %126
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %16) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %15) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %14) #8
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #4

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #5

; Function Attrs: convergent mustprogress nounwind
define internal void @_ZL7barrierv() #3 {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define protected amdgpu_kernel void @normalize(ptr addrspace(1) noundef %0, ptr addrspace(1) noundef %1, ptr addrspace(1) noundef %2, i32 noundef %3) #0 {
  %5 = alloca ptr, align 8, addrspace(5)
  %6 = alloca ptr, align 8, addrspace(5)
  %7 = alloca ptr, align 8, addrspace(5)
  %8 = alloca ptr, align 8, addrspace(5)
  %9 = alloca ptr, align 8, addrspace(5)
  %10 = alloca ptr, align 8, addrspace(5)
  %11 = alloca i32, align 4, addrspace(5)
  %12 = alloca %struct.Index, align 4, addrspace(5)
  %13 = alloca ptr, align 8, addrspace(5)
  %14 = alloca %struct.Moments, align 4, addrspace(5)
  %15 = alloca i32, align 4, addrspace(5)
  %16 = alloca i32, align 4, addrspace(5)
  %17 = alloca float, align 4, addrspace(5)
  %18 = alloca i32, align 4, addrspace(5)
  %19 = alloca i32, align 4, addrspace(5)
  %20 = addrspacecast ptr addrspace(5) %5 to ptr
  %21 = addrspacecast ptr addrspace(5) %6 to ptr
  %22 = addrspacecast ptr addrspace(5) %7 to ptr
  %23 = addrspacecast ptr addrspace(5) %8 to ptr
  %24 = addrspacecast ptr addrspace(5) %9 to ptr
  %25 = addrspacecast ptr addrspace(5) %10 to ptr
  %26 = addrspacecast ptr addrspace(5) %11 to ptr
  %27 = addrspacecast ptr addrspace(5) %12 to ptr
  %28 = addrspacecast ptr addrspace(5) %13 to ptr
  %29 = addrspacecast ptr addrspace(5) %14 to ptr
  %30 = addrspacecast ptr addrspace(5) %15 to ptr
  %31 = addrspacecast ptr addrspace(5) %17 to ptr
  %32 = addrspacecast ptr addrspace(5) %18 to ptr
  store ptr addrspace(1) %0, ptr %20, align 8
  %33 = load ptr, ptr %20, align 8, !tbaa !27
  store ptr addrspace(1) %1, ptr %21, align 8
  %34 = load ptr, ptr %21, align 8, !tbaa !27
  store ptr addrspace(1) %2, ptr %22, align 8
  %35 = load ptr, ptr %22, align 8, !tbaa !20
  store ptr %33, ptr %23, align 8, !tbaa !27
  store ptr %34, ptr %24, align 8, !tbaa !27
  store ptr %35, ptr %25, align 8, !tbaa !20
  store i32 %3, ptr %26, align 4, !tbaa !4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %12) #8
  %36 = call [2 x i32] @_ZL5placev() #9
  store [2 x i32] %36, ptr %27, align 4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %13) #8
  %37 = load ptr, ptr %23, align 8, !tbaa !27
  %38 = getelementptr inbounds nuw %struct.Index, ptr %27, i32 0, i32 1
  %39 = load i32, ptr %38, align 4, !tbaa !14
  %40 = sext i32 %39 to i64
  %41 = load i32, ptr %26, align 4, !tbaa !4
  %42 = sext i32 %41 to i64
  %43 = mul nsw i64 %40, %42
  %44 = getelementptr inbounds float, ptr %37, i64 %43
  store ptr %44, ptr %28, align 8, !tbaa !27
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %14) #8
  call void @llvm.memset.p0.i64(ptr align 4 %29, i8 0, i64 8, i1 false)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %15) #8
  %45 = getelementptr inbounds nuw %struct.Index, ptr %27, i32 0, i32 0
  %46 = load i32, ptr %45, align 4, !tbaa !12
  store i32 %46, ptr %30, align 4, !tbaa !4
  br label %47

47:                                               ; preds = %58, %4
  %48 = load i32, ptr %30, align 4, !tbaa !4
  %49 = load i32, ptr %26, align 4, !tbaa !4
  %50 = icmp slt i32 %48, %49
  br i1 %50, label %52, label %51

51:                                               ; preds = %47
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %15) #8
  br label %61

52:                                               ; preds = %47
  %53 = load ptr, ptr %28, align 8, !tbaa !27
  %54 = load i32, ptr %30, align 4, !tbaa !4
  %55 = sext i32 %54 to i64
  %56 = getelementptr inbounds float, ptr %53, i64 %55
  %57 = load float, ptr %56, align 4, !tbaa !10
  call void @_ZN7Moments3addEf(ptr noundef nonnull align 4 dereferenceable(8) %29, float noundef %57) #9
  br label %58

58:                                               ; preds = %52
  %59 = load i32, ptr %30, align 4, !tbaa !4
  %60 = add nsw i32 %59, 256
  store i32 %60, ptr %30, align 4, !tbaa !4
  br label %47, !llvm.loop !35

61:                                               ; preds = %51
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %17) #8
  %62 = getelementptr inbounds nuw %struct.Moments, ptr %29, i32 0, i32 1
  %63 = load float, ptr %62, align 4, !tbaa !36
  %64 = load i32, ptr %26, align 4, !tbaa !4
  %65 = sitofp i32 %64 to float
  %66 = fdiv contract float %63, %65
  %67 = getelementptr inbounds nuw %struct.Moments, ptr %29, i32 0, i32 0
  %68 = load float, ptr %67, align 4, !tbaa !38
  %69 = getelementptr inbounds nuw %struct.Moments, ptr %29, i32 0, i32 0
  %70 = load float, ptr %69, align 4, !tbaa !38
  %71 = fmul contract float %68, %70
  %72 = fsub contract float %66, %71
  %73 = call contract float @llvm.amdgcn.rsq.f32(float %72)
  store float %73, ptr %31, align 4, !tbaa !10
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %18) #8
  store i32 0, ptr %32, align 4, !tbaa !4
  br label %74

74:                                               ; preds = %107, %61
  %75 = load i32, ptr %32, align 4, !tbaa !4
  %76 = load i32, ptr %26, align 4, !tbaa !4
  %77 = icmp slt i32 %75, %76
  br i1 %77, label %79, label %78

78:                                               ; preds = %74
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %18) #8
  br label %110

79:                                               ; preds = %74
  %80 = load float, ptr %31, align 4, !tbaa !10
  %81 = load ptr, ptr %24, align 8, !tbaa !27
  %82 = load i32, ptr %32, align 4, !tbaa !4
  %83 = sext i32 %82 to i64
  %84 = getelementptr inbounds float, ptr %81, i64 %83
  %85 = load float, ptr %84, align 4, !tbaa !10
  %86 = fmul contract float %80, %85
  %87 = load ptr, ptr %28, align 8, !tbaa !27
  %88 = load i32, ptr %32, align 4, !tbaa !4
  %89 = sext i32 %88 to i64
  %90 = getelementptr inbounds float, ptr %87, i64 %89
  %91 = load float, ptr %90, align 4, !tbaa !10
  %92 = fmul contract float %91, %86
  store float %92, ptr %90, align 4, !tbaa !10
  %93 = load ptr, ptr %28, align 8, !tbaa !27
  %94 = load i32, ptr %32, align 4, !tbaa !4
  %95 = sext i32 %94 to i64
  %96 = getelementptr inbounds float, ptr %93, i64 %95
  %97 = load float, ptr %96, align 4, !tbaa !10
  %98 = fcmp contract ogt float %97, 1.000000e+00
  %99 = zext i1 %98 to i32
  %100 = load ptr, ptr %25, align 8, !tbaa !20
  %101 = getelementptr inbounds nuw %struct.Index, ptr %27, i32 0, i32 0
  %102 = load i32, ptr %101, align 4, !tbaa !12
  %103 = sext i32 %102 to i64
  %104 = getelementptr inbounds i32, ptr %100, i64 %103
  %105 = load i32, ptr %104, align 4, !tbaa !4
  %106 = add nsw i32 %105, %99
  store i32 %106, ptr %104, align 4, !tbaa !4
  br label %107

107:                                              ; preds = %79
  %108 = load i32, ptr %32, align 4, !tbaa !4
  %109 = add nsw i32 %108, 1
  store i32 %109, ptr %32, align 4, !tbaa !4
  br label %74, !llvm.loop !39

110:                                              ; preds = %78
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %17) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %14) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %13) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %12) #8
  ret void
}

; Function Attrs: convergent mustprogress nounwind
define linkonce_odr hidden void @_ZN7Moments3addEf(ptr noundef nonnull align 4 dereferenceable(8) %0, float noundef %1) #3 comdat align 2 {
  %3 = alloca ptr, align 8, addrspace(5)
  %4 = alloca float, align 4, addrspace(5)
  %5 = addrspacecast ptr addrspace(5) %3 to ptr
  %6 = addrspacecast ptr addrspace(5) %4 to ptr
  store ptr %0, ptr %5, align 8, !tbaa !40
  store float %1, ptr %6, align 4, !tbaa !10
  %7 = load ptr, ptr %5, align 8
  %8 = load float, ptr %6, align 4, !tbaa !10
  %9 = getelementptr inbounds nuw %struct.Moments, ptr %7, i32 0, i32 0
  %10 = load float, ptr %9, align 4, !tbaa !38
  %11 = fadd contract float %10, %8
  store float %11, ptr %9, align 4, !tbaa !38
  %12 = load float, ptr %6, align 4, !tbaa !10
  %13 = load float, ptr %6, align 4, !tbaa !10
  %14 = fmul contract float %12, %13
  %15 = getelementptr inbounds nuw %struct.Moments, ptr %7, i32 0, i32 1
  %16 = load float, ptr %15, align 4, !tbaa !36
  %17 = fadd contract float %16, %14
  store float %17, ptr %15, align 4, !tbaa !36
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.rsq.f32(float) #6

; Function Attrs: convergent mustprogress norecurse nounwind
define protected amdgpu_kernel void @unpack(ptr addrspace(1) noalias noundef %0, ptr addrspace(1) noalias noundef %1, ptr addrspace(1) noundef %2, ptr addrspace(1) noundef %3, i32 noundef %4) #0 {
  %6 = alloca ptr, align 8, addrspace(5)
  %7 = alloca ptr, align 8, addrspace(5)
  %8 = alloca ptr, align 8, addrspace(5)
  %9 = alloca ptr, align 8, addrspace(5)
  %10 = alloca ptr, align 8, addrspace(5)
  %11 = alloca ptr, align 8, addrspace(5)
  %12 = alloca ptr, align 8, addrspace(5)
  %13 = alloca ptr, align 8, addrspace(5)
  %14 = alloca i32, align 4, addrspace(5)
  %15 = alloca %struct.Index, align 4, addrspace(5)
  %16 = alloca [8 x float], align 16, addrspace(5)
  %17 = alloca i32, align 4, addrspace(5)
  %18 = alloca i32, align 4, addrspace(5)
  %19 = alloca ptr, align 8, addrspace(5)
  %20 = alloca i32, align 4, addrspace(5)
  %21 = alloca i32, align 4, addrspace(5)
  %22 = alloca %struct.Moments, align 4, addrspace(5)
  %23 = addrspacecast ptr addrspace(5) %6 to ptr
  %24 = addrspacecast ptr addrspace(5) %7 to ptr
  %25 = addrspacecast ptr addrspace(5) %8 to ptr
  %26 = addrspacecast ptr addrspace(5) %9 to ptr
  %27 = addrspacecast ptr addrspace(5) %10 to ptr
  %28 = addrspacecast ptr addrspace(5) %11 to ptr
  %29 = addrspacecast ptr addrspace(5) %12 to ptr
  %30 = addrspacecast ptr addrspace(5) %13 to ptr
  %31 = addrspacecast ptr addrspace(5) %14 to ptr
  %32 = addrspacecast ptr addrspace(5) %15 to ptr
  %33 = addrspacecast ptr addrspace(5) %16 to ptr
  %34 = addrspacecast ptr addrspace(5) %17 to ptr
  %35 = addrspacecast ptr addrspace(5) %19 to ptr
  %36 = addrspacecast ptr addrspace(5) %20 to ptr
  %37 = addrspacecast ptr addrspace(5) %22 to ptr
  store ptr addrspace(1) %0, ptr %23, align 8
  %38 = load ptr, ptr %23, align 8, !tbaa !42
  store ptr addrspace(1) %1, ptr %24, align 8
  %39 = load ptr, ptr %24, align 8, !tbaa !27
  store ptr addrspace(1) %2, ptr %25, align 8
  %40 = load ptr, ptr %25, align 8, !tbaa !25
  store ptr addrspace(1) %3, ptr %26, align 8
  %41 = load ptr, ptr %26, align 8, !tbaa !40
  store ptr %38, ptr %27, align 8, !tbaa !42
  store ptr %39, ptr %28, align 8, !tbaa !27
  store ptr %40, ptr %29, align 8, !tbaa !25
  store ptr %41, ptr %30, align 8, !tbaa !40
  store i32 %4, ptr %31, align 4, !tbaa !4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %15) #8
  %42 = call [2 x i32] @_ZL5placev() #9
  store [2 x i32] %42, ptr %32, align 4
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %16) #8
  call void @llvm.memset.p0.i64(ptr align 16 %33, i8 0, i64 32, i1 false)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %17) #8
  store i32 0, ptr %34, align 4, !tbaa !4
  br label %43

43:                                               ; preds = %67, %5
  %44 = load i32, ptr %34, align 4, !tbaa !4
  %45 = icmp slt i32 %44, 200
  br i1 %45, label %47, label %46

46:                                               ; preds = %43
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %17) #8
  br label %70

47:                                               ; preds = %43
  %48 = load ptr, ptr %28, align 8, !tbaa !27
  %49 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 0
  %50 = load i32, ptr %49, align 4, !tbaa !12
  %51 = load i32, ptr %34, align 4, !tbaa !4
  %52 = mul nsw i32 %51, 2048
  %53 = add nsw i32 %50, %52
  %54 = sext i32 %53 to i64
  %55 = getelementptr inbounds float, ptr %48, i64 %54
  %56 = load float, ptr %55, align 4, !tbaa !10
  %57 = load ptr, ptr %28, align 8, !tbaa !27
  %58 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 1
  %59 = load i32, ptr %58, align 4, !tbaa !14
  %60 = sext i32 %59 to i64
  %61 = getelementptr inbounds float, ptr %57, i64 %60
  %62 = load float, ptr %61, align 4, !tbaa !10
  %63 = fmul contract float %56, %62
  %64 = getelementptr inbounds [8 x float], ptr %33, i64 0, i64 0
  %65 = load float, ptr %64, align 16, !tbaa !10
  %66 = fadd contract float %65, %63
  store float %66, ptr %64, align 16, !tbaa !10
  br label %67

67:                                               ; preds = %47
  %68 = load i32, ptr %34, align 4, !tbaa !4
  %69 = add nsw i32 %68, 1
  store i32 %69, ptr %34, align 4, !tbaa !4
  br label %43, !llvm.loop !44

70:                                               ; preds = %46
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %19) #8
  %71 = load ptr, ptr %27, align 8, !tbaa !42
  %72 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 0
  %73 = load i32, ptr %72, align 4, !tbaa !12
  %74 = sdiv i32 %73, 3
  %75 = sext i32 %74 to i64
  %76 = getelementptr inbounds %struct.Block, ptr %71, i64 %75
  store ptr %76, ptr %35, align 8, !tbaa !42
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %20) #8
  store i32 0, ptr %36, align 4, !tbaa !4
  br label %77

77:                                               ; preds = %126, %70
  %78 = load i32, ptr %36, align 4, !tbaa !4
  %79 = icmp slt i32 %78, 4
  br i1 %79, label %81, label %80

80:                                               ; preds = %77
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %20) #8
  br label %129

81:                                               ; preds = %77
  %82 = load ptr, ptr %35, align 8, !tbaa !42, !nonnull !19, !align !45
  %83 = getelementptr inbounds nuw %struct.Block, ptr %82, i32 0, i32 2
  %84 = load i32, ptr %36, align 4, !tbaa !4
  %85 = sext i32 %84 to i64
  %86 = getelementptr inbounds [60 x i8], ptr %83, i64 0, i64 %85
  %87 = load i8, ptr %86, align 1, !tbaa !15
  %88 = zext i8 %87 to i32
  %89 = load i32, ptr %36, align 4, !tbaa !4
  %90 = sext i32 %89 to i64
  %91 = getelementptr inbounds [4 x i32], ptr addrspacecast (ptr addrspace(4) @_ZZ6unpackE6shifts.const to ptr), i64 0, i64 %90
  %92 = load i32, ptr %91, align 4, !tbaa !4
  %93 = ashr i32 %88, %92
  %94 = and i32 %93, 3
  %95 = sitofp i32 %94 to float
  %96 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 0
  %97 = load i32, ptr %96, align 4, !tbaa !12
  %98 = load i32, ptr %36, align 4, !tbaa !4
  %99 = add nsw i32 %97, %98
  %100 = and i32 %99, 7
  %101 = sext i32 %100 to i64
  %102 = getelementptr inbounds [8 x float], ptr %33, i64 0, i64 %101
  %103 = load float, ptr %102, align 4, !tbaa !10
  %104 = fadd contract float %103, %95
  store float %104, ptr %102, align 4, !tbaa !10
  %105 = load ptr, ptr %35, align 8, !tbaa !42, !nonnull !19, !align !45
  %106 = getelementptr inbounds nuw %struct.Block, ptr %105, i32 0, i32 0
  %107 = load half, ptr %106, align 2, !tbaa !46
  %108 = load i32, ptr %36, align 4, !tbaa !4
  %109 = sext i32 %108 to i64
  %110 = getelementptr inbounds [8 x float], ptr %33, i64 0, i64 %109
  %111 = load float, ptr %110, align 4, !tbaa !10
  %112 = fptrunc contract float %111 to half
  %113 = fmul contract half %107, %112
  %114 = load ptr, ptr %35, align 8, !tbaa !42, !nonnull !19, !align !45
  %115 = getelementptr inbounds nuw %struct.Block, ptr %114, i32 0, i32 1
  %116 = load half, ptr %115, align 2, !tbaa !48
  %117 = fadd contract half %113, %116
  %118 = load ptr, ptr %29, align 8, !tbaa !25
  %119 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 0
  %120 = load i32, ptr %119, align 4, !tbaa !12
  %121 = mul nsw i32 4, %120
  %122 = load i32, ptr %36, align 4, !tbaa !4
  %123 = add nsw i32 %121, %122
  %124 = sext i32 %123 to i64
  %125 = getelementptr inbounds half, ptr %118, i64 %124
  store half %117, ptr %125, align 2, !tbaa !29
  br label %126

126:                                              ; preds = %81
  %127 = load i32, ptr %36, align 4, !tbaa !4
  %128 = add nsw i32 %127, 1
  store i32 %128, ptr %36, align 4, !tbaa !4
  br label %77, !llvm.loop !49

129:                                              ; preds = %80
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %22) #8
  %130 = getelementptr inbounds [8 x float], ptr %33, i64 0, i64 0
  %131 = load i32, ptr %31, align 4, !tbaa !4
  %132 = call [2 x i32] @_ZL7measurePKfi(ptr noundef %130, i32 noundef %131) #9
  store [2 x i32] %132, ptr %37, align 4
  %133 = load ptr, ptr %30, align 8, !tbaa !40
  %134 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 0
  %135 = load i32, ptr %134, align 4, !tbaa !12
  %136 = sext i32 %135 to i64
  %137 = getelementptr inbounds %struct.Moments, ptr %133, i64 %136
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %137, ptr align 4 %37, i64 8, i1 false), !tbaa.struct !50
  %138 = load ptr, ptr %30, align 8, !tbaa !40
  %139 = getelementptr inbounds nuw %struct.Index, ptr %32, i32 0, i32 1
  %140 = load i32, ptr %139, align 4, !tbaa !14
  %141 = sext i32 %140 to i64
  %142 = getelementptr inbounds %struct.Moments, ptr %138, i64 %141
  %143 = getelementptr inbounds nuw %struct.Moments, ptr %142, i32 0, i32 0
  %144 = load ptr, ptr %30, align 8, !tbaa !40
  %145 = load i32, ptr %31, align 4, !tbaa !4
  %146 = sext i32 %145 to i64
  %147 = getelementptr inbounds %struct.Moments, ptr %144, i64 %146
  %148 = getelementptr inbounds nuw %struct.Moments, ptr %147, i32 0, i32 1
  %149 = getelementptr inbounds nuw %struct.Moments, ptr %37, i32 0, i32 0
  %150 = load float, ptr %149, align 4, !tbaa !38
  call void @_ZL5blendPfPKff(ptr noundef %143, ptr noundef %148, float noundef %150) #9
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %22) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %19) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %16) #8
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %15) #8
  ret void
}

; Function Attrs: convergent mustprogress nounwind
define internal [2 x i32] @_ZL7measurePKfi(ptr noundef %0, i32 noundef %1) #3 {
  %3 = alloca %struct.Moments, align 4, addrspace(5)
  %4 = alloca ptr, align 8, addrspace(5)
  %5 = alloca i32, align 4, addrspace(5)
  %6 = alloca i32, align 4, addrspace(5)
  %7 = alloca i32, align 4, addrspace(5)
  %8 = addrspacecast ptr addrspace(5) %3 to ptr
  %9 = addrspacecast ptr addrspace(5) %4 to ptr
  %10 = addrspacecast ptr addrspace(5) %5 to ptr
  %11 = addrspacecast ptr addrspace(5) %6 to ptr
  store ptr %0, ptr %9, align 8, !tbaa !27
  store i32 %1, ptr %10, align 4, !tbaa !4
  %12 = load i32, ptr %10, align 4, !tbaa !4
  %13 = icmp slt i32 %12, 2
  br i1 %13, label %14, label %20

14:                                               ; preds = %2
  %15 = getelementptr inbounds nuw %struct.Moments, ptr %8, i32 0, i32 0
  %16 = load ptr, ptr %9, align 8, !tbaa !27
  %17 = getelementptr inbounds float, ptr %16, i64 0
  %18 = load float, ptr %17, align 4, !tbaa !10
  store float %18, ptr %15, align 4, !tbaa !38
  %19 = getelementptr inbounds nuw %struct.Moments, ptr %8, i32 0, i32 1
  store float 0.000000e+00, ptr %19, align 4, !tbaa !36
  br label %35

20:                                               ; preds = %2
  call void @llvm.memset.p0.i64(ptr align 4 %8, i8 0, i64 8, i1 false)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %6) #8
  store i32 0, ptr %11, align 4, !tbaa !4
  br label %21

21:                                               ; preds = %31, %20
  %22 = load i32, ptr %11, align 4, !tbaa !4
  %23 = icmp slt i32 %22, 8
  br i1 %23, label %25, label %24

24:                                               ; preds = %21
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %6) #8
  br label %34

25:                                               ; preds = %21
  %26 = load ptr, ptr %9, align 8, !tbaa !27
  %27 = load i32, ptr %11, align 4, !tbaa !4
  %28 = sext i32 %27 to i64
  %29 = getelementptr inbounds float, ptr %26, i64 %28
  %30 = load float, ptr %29, align 4, !tbaa !10
  call void @_ZN7Moments3addEf(ptr noundef nonnull align 4 dereferenceable(8) %8, float noundef %30) #9
  br label %31

31:                                               ; preds = %25
  %32 = load i32, ptr %11, align 4, !tbaa !4
  %33 = add nsw i32 %32, 1
  store i32 %33, ptr %11, align 4, !tbaa !4
  br label %21, !llvm.loop !51

34:                                               ; preds = %24
  br label %35

35:                                               ; preds = %34, %14
  %36 = load [2 x i32], ptr %8, align 4
  ret [2 x i32] %36
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #1

; Function Attrs: convergent mustprogress nounwind
define internal void @_ZL5blendPfPKff(ptr noalias noundef %0, ptr noalias noundef %1, float noundef %2) #3 {
  %4 = alloca ptr, align 8, addrspace(5)
  %5 = alloca ptr, align 8, addrspace(5)
  %6 = alloca float, align 4, addrspace(5)
  %7 = addrspacecast ptr addrspace(5) %4 to ptr
  %8 = addrspacecast ptr addrspace(5) %5 to ptr
  %9 = addrspacecast ptr addrspace(5) %6 to ptr
  store ptr %0, ptr %7, align 8, !tbaa !27
  store ptr %1, ptr %8, align 8, !tbaa !27
  store float %2, ptr %9, align 4, !tbaa !10
  %10 = load float, ptr %9, align 4, !tbaa !10
  %11 = load ptr, ptr %8, align 8, !tbaa !27
  %12 = getelementptr inbounds float, ptr %11, i64 0
  %13 = load float, ptr %12, align 4, !tbaa !10
  %14 = fmul contract float %10, %13
  %15 = load ptr, ptr %7, align 8, !tbaa !27
  %16 = getelementptr inbounds float, ptr %15, i64 0
  %17 = load float, ptr %16, align 4, !tbaa !10
  %18 = fadd contract float %17, %14
  store float %18, ptr %16, align 4, !tbaa !10
  %19 = load float, ptr %9, align 4, !tbaa !10
  %20 = load ptr, ptr %8, align 8, !tbaa !27
  %21 = getelementptr inbounds float, ptr %20, i64 2
  %22 = load float, ptr %21, align 4, !tbaa !10
  %23 = fmul contract float %19, %22
  %24 = load ptr, ptr %7, align 8, !tbaa !27
  %25 = getelementptr inbounds float, ptr %24, i64 2
  %26 = load float, ptr %25, align 4, !tbaa !10
  %27 = fadd contract float %26, %23
  store float %27, ptr %25, align 4, !tbaa !10
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef align 4 ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr() #4

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.y() #4

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.amdgcn.exp2.f32(float) #6

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #7

attributes #0 = { convergent mustprogress norecurse nounwind "amdgpu-flat-work-group-size"="1,256" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { convergent mustprogress nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-features"="+16-bit-insts,+atomic-fadd-rtn-insts,+atomic-fmin-fmax-global-f32,+ci-insts,+cube-insts,+cvt-pknorm-vop2-insts,+dl-insts,+dot10-insts,+dot12-insts,+dot5-insts,+dot7-insts,+dot8-insts,+dot9-insts,+dpp,+gfx10-3-insts,+gfx10-insts,+gfx11-insts,+gfx8-insts,+gfx9-insts,+lerp-inst,+qsad-insts,+sad-insts" }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { convergent nocallback nofree nounwind willreturn }
attributes #8 = { nounwind }
attributes #9 = { convergent nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}
!llvm.errno.tbaa = !{!4}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 600}
!1 = !{i32 1, !"amdgpu_printf_kind", !"hostcall"}
!2 = !{i32 1, !"wchar_size", i32 4}
!3 = !{i32 8, !"PIC Level", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"int", !6, i64 0}
!6 = !{!"omnipotent char", !7, i64 0}
!7 = !{!"Simple C++ TBAA"}
!8 = !{!9, !9, i64 0}
!9 = !{!"any pointer", !6, i64 0}
!10 = !{!11, !11, i64 0}
!11 = !{!"float", !6, i64 0}
!12 = !{!13, !5, i64 0}
!13 = !{!"_ZTS5Index", !5, i64 0, !5, i64 4}
!14 = !{!13, !5, i64 4}
!15 = !{!6, !6, i64 0}
!16 = distinct !{!16, !17}
!17 = !{!"llvm.loop.mustprogress"}
!18 = !{i16 1, i16 1025}
!19 = !{}
!20 = !{!21, !21, i64 0}
!21 = !{!"p1 int", !9, i64 0}
!22 = !{i64 4}
!23 = !{!24, !24, i64 0}
!24 = !{!"p1 omnipotent char", !9, i64 0}
!25 = !{!26, !26, i64 0}
!26 = !{!"p1 _Float16", !9, i64 0}
!27 = !{!28, !28, i64 0}
!28 = !{!"p1 float", !9, i64 0}
!29 = !{!30, !30, i64 0}
!30 = !{!"_Float16", !6, i64 0}
!31 = distinct !{!31, !17, !32}
!32 = !{!"llvm.loop.unroll.enable"}
!33 = distinct !{!33, !17}
!34 = distinct !{!34, !17}
!35 = distinct !{!35, !17}
!36 = !{!37, !11, i64 4}
!37 = !{!"_ZTS7Moments", !11, i64 0, !11, i64 4}
!38 = !{!37, !11, i64 0}
!39 = distinct !{!39, !17}
!40 = !{!41, !41, i64 0}
!41 = !{!"p1 _ZTS7Moments", !9, i64 0}
!42 = !{!43, !43, i64 0}
!43 = !{!"p1 _ZTS5Block", !9, i64 0}
!44 = distinct !{!44, !17}
!45 = !{i64 2}
!46 = !{!47, !30, i64 0}
!47 = !{!"_ZTS5Block", !30, i64 0, !30, i64 2, !6, i64 4}
!48 = !{!47, !30, i64 2}
!49 = distinct !{!49, !17}
!50 = !{i64 0, i64 4, !10, i64 4, i64 4, !10}
!51 = distinct !{!51, !17}
