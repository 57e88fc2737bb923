; printf("%s %d\n", "hi", 42) from one work item, which needs no care for other users of the stacks.
target triple = "amdgcn-amd-amdhsa"

define internal i64 @send(i64 %descriptor, i64 %first, i64 %second) alwaysinline {
entry:
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %field = getelementptr i8, ptr addrspace(4) %hidden, i64 80
  %buffer = load ptr addrspace(1), ptr addrspace(4) %field
  %fields = load volatile {ptr addrspace(1), ptr addrspace(1), i64, i64}, ptr addrspace(1) %buffer
  %headers = extractvalue {ptr addrspace(1), ptr addrspace(1), i64, i64} %fields, 0
  %payloads = extractvalue {ptr addrspace(1), ptr addrspace(1), i64, i64} %fields, 1
  %packet = extractvalue {ptr addrspace(1), ptr addrspace(1), i64, i64} %fields, 3
  %header = getelementptr [24 x i8], ptr addrspace(1) %headers, i64 %packet
  store volatile {i64, i64, i32, i32} {i64 0, i64 1, i32 2, i32 1}, ptr addrspace(1) %header
  %slot = getelementptr [4096 x i8], ptr addrspace(1) %payloads, i64 %packet
  %one = insertelement <3 x i64> poison, i64 %descriptor, i32 0
  %two = insertelement <3 x i64> %one, i64 %first, i32 1
  %three = insertelement <3 x i64> %two, i64 %second, i32 2
  store volatile <3 x i64> %three, ptr addrspace(1) %slot
  %ready = getelementptr i8, ptr addrspace(1) %buffer, i64 32
  store atomic i64 %packet, ptr addrspace(1) %ready release, align 8
  %control = getelementptr i8, ptr addrspace(1) %header, i64 20
  br label %wait
wait:
  call void @llvm.amdgcn.s.sleep(i32 1)
  %pending = load atomic i32, ptr addrspace(1) %control acquire, align 4
  %answered = icmp eq i32 %pending, 0
  br i1 %answered, label %done, label %wait
done:
  %answer = load volatile i64, ptr addrspace(1) %slot
  ret i64 %answer
}

define amdgpu_kernel void @greet() {
  %begun = call i64 @send(i64 u0x41, i64 0, i64 u0x0a6425207325)
  %ending = or i64 %begun, u0x42
  call i64 @send(i64 %ending, i64 u0x6968, i64 42)
  ret void
}
