; Adds up an array. Each workgroup of 128 folds its part in LDS, half by half, and adds the result to the total.

target triple = "amdgcn-amd-amdhsa"

@partial = internal addrspace(3) global [128 x i32] poison, align 4

define amdgpu_kernel void @reduce(ptr addrspace(1) noalias readonly %values, i32 %count, ptr addrspace(1) noalias %total) #0 {
entry:
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %first = shl i32 %group, 7
  %i = add i32 %first, %item
  %slot = getelementptr inbounds i32, ptr addrspace(3) @partial, i32 %item
  %inside = icmp ult i32 %i, %count
  br i1 %inside, label %fetch, label %share

fetch:
  %index = zext i32 %i to i64
  %address = getelementptr inbounds i32, ptr addrspace(1) %values, i64 %index
  %value = load i32, ptr addrspace(1) %address
  br label %share

share:
  %own = phi i32 [ %value, %fetch ], [ 0, %entry ]
  store i32 %own, ptr addrspace(3) %slot
  br label %round

round:
  %half = phi i32 [ 64, %share ], [ %next.half, %next ]
  %sum = phi i32 [ %own, %share ], [ %next.sum, %next ]
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %lower = icmp ult i32 %item, %half
  br i1 %lower, label %fold, label %next

fold:
  %partner.slot = getelementptr inbounds i32, ptr addrspace(3) %slot, i32 %half
  %partner = load i32, ptr addrspace(3) %partner.slot
  %folded = add i32 %sum, %partner
  store i32 %folded, ptr addrspace(3) %slot
  br label %next

next:
  %next.sum = phi i32 [ %folded, %fold ], [ %sum, %round ]
  %next.half = lshr i32 %half, 1
  %finished = icmp eq i32 %next.half, 0
  br i1 %finished, label %folded.all, label %round

folded.all:
  %leader = icmp eq i32 %item, 0
  br i1 %leader, label %publish, label %exit

publish:
  %old = atomicrmw add ptr addrspace(1) %total, i32 %next.sum syncscope("agent") monotonic
  br label %exit

exit:
  ret void
}

declare i32 @llvm.amdgcn.workgroup.id.x()
declare i32 @llvm.amdgcn.workitem.id.x()
declare void @llvm.amdgcn.s.barrier()

attributes #0 = { "amdgpu-flat-work-group-size"="128,128" "amdgpu-no-implicitarg-ptr" }
