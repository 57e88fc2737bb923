; Counts the Collatz steps from each number down to 1. Lanes leave the loop at different times.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @collatz(ptr addrspace(1) noalias readonly %numbers, ptr addrspace(1) noalias %steps) #0 {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %index = zext i32 %item to i64
  %number.address = getelementptr inbounds i64, ptr addrspace(1) %numbers, i64 %index
  %start = load i64, ptr addrspace(1) %number.address
  br label %loop

loop:
  %n = phi i64 [ %start, %entry ], [ %next, %step ]
  ; The count is the same for all lanes that are still in the loop, but not once they have left it.
  %count = phi i32 [ 0, %entry ], [ %next.count, %step ]
  %arrived = icmp ule i64 %n, 1
  br i1 %arrived, label %exit, label %step

step:
  %odd = trunc i64 %n to i1
  %tripled = mul i64 %n, 3
  %up = add i64 %tripled, 1
  %down = lshr i64 %n, 1
  %next = select i1 %odd, i64 %up, i64 %down
  %next.count = add i32 %count, 1
  br label %loop

exit:
  %steps.address = getelementptr inbounds i32, ptr addrspace(1) %steps, i64 %index
  store i32 %count, ptr addrspace(1) %steps.address
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

attributes #0 = { "amdgpu-no-implicitarg-ptr" }
