; Reverses 128 values through LDS, and divides each that is above 64.
target triple = "amdgcn-amd-amdhsa"

@tile = addrspace(3) global [128 x float] poison

define amdgpu_kernel void @exchange(ptr addrspace(1) %values, float %divisor) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr float, ptr addrspace(1) %values, i32 %item
  %value = load float, ptr addrspace(1) %own
  %slot = getelementptr float, ptr addrspace(3) @tile, i32 %item
  store float %value, ptr addrspace(3) %slot
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %mirror = sub i32 127, %item
  %other = getelementptr float, ptr addrspace(3) @tile, i32 %mirror
  %received = load float, ptr addrspace(3) %other
  %quotient = fdiv float %received, %divisor
  %large = fcmp ogt float %received, 64.0
  %result = select i1 %large, float %quotient, float %received
  store float %result, ptr addrspace(1) %own
  ret void
}
