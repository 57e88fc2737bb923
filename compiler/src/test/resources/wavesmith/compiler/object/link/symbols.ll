; Globals of every section, linkage and visibility, reached from code and from each other.

@counter = addrspace(1) global i32 5
@zeros = addrspace(1) global [100 x i32] zeroinitializer, align 32
@table = protected addrspace(4) constant { i8, ptr addrspace(1) } { i8 1, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @zeros, i64 8) }
@chain = internal addrspace(1) global ptr addrspace(1) @secret
@secret = hidden addrspace(1) global i32 7
@optional = extern_weak addrspace(1) global i32
@"v1" = weak addrspace(1) global i32 11
@"a name, spaced" = private addrspace(4) constant [40 x i8] c"0123456789abcdefghijklmnopqrstuvwxyz\00\00\00\00"
@sink = internal addrspace(1) global ptr null
@callback = internal addrspace(1) global ptr @twice
@second = alias i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @zeros, i64 1)

define void @earlier() {
  ret void
}

define i32 @twice(i32 %x) noinline {
  store volatile ptr @later, ptr addrspace(1) @sink
  store volatile ptr @earlier, ptr addrspace(1) @sink
  %y = shl i32 %x, 1
  ret i32 %y
}

define void @later() {
  ret void
}

define amdgpu_kernel void @gather(ptr addrspace(1) %out, i64 %i) {
  %counter = load volatile i32, ptr addrspace(1) @counter
  %entry = load volatile ptr addrspace(1), ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 8)
  store volatile i32 3, ptr addrspace(1) %entry
  %third = load volatile i32, ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @zeros, i64 2)
  %link = load volatile ptr addrspace(1), ptr addrspace(1) @chain
  %secret = load i32, ptr addrspace(1) %link
  %optional = ptrtoint ptr addrspace(1) @optional to i32
  %weak = load volatile i32, ptr addrspace(1) @"v1"
  %letter.address = getelementptr i8, ptr addrspace(4) @"a name, spaced", i64 %i
  %letter.byte = load i8, ptr addrspace(4) %letter.address
  %letter = zext i8 %letter.byte to i32
  %function = load volatile ptr, ptr addrspace(1) @callback
  %indirect = call i32 %function(i32 10)
  %direct = call i32 @twice(i32 50)
  %v0 = insertelement <8 x i32> poison, i32 %counter, i32 0
  %v1 = insertelement <8 x i32> %v0, i32 %third, i32 1
  %v2 = insertelement <8 x i32> %v1, i32 %secret, i32 2
  %v3 = insertelement <8 x i32> %v2, i32 %optional, i32 3
  %v4 = insertelement <8 x i32> %v3, i32 %weak, i32 4
  %v5 = insertelement <8 x i32> %v4, i32 %letter, i32 5
  %v6 = insertelement <8 x i32> %v5, i32 %indirect, i32 6
  %v7 = insertelement <8 x i32> %v6, i32 %direct, i32 7
  store <8 x i32> %v7, ptr addrspace(1) %out
  ret void
}
