; y[i] = a * x[i] + y[i], one element for each work item.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @saxpy(float %a, ptr addrspace(1) noalias readonly %x, ptr addrspace(1) noalias %y) {
  ; The launcher puts the workgroup's size among the hidden arguments, 12 bytes in.
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %size.address = getelementptr inbounds i8, ptr addrspace(4) %hidden, i64 12
  %size.short = load i16, ptr addrspace(4) %size.address, align 4
  %size = zext i16 %size.short to i32

  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = mul i32 %group, %size
  %i = add i32 %first, %item
  %index = zext i32 %i to i64

  %x.address = getelementptr inbounds float, ptr addrspace(1) %x, i64 %index
  %y.address = getelementptr inbounds float, ptr addrspace(1) %y, i64 %index
  %x.value = load float, ptr addrspace(1) %x.address
  %y.value = load float, ptr addrspace(1) %y.address
  %result = call float @llvm.fmuladd.f32(float %a, float %x.value, float %y.value)
  store float %result, ptr addrspace(1) %y.address
  ret void
}

declare ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare float @llvm.fmuladd.f32(float, float, float)
