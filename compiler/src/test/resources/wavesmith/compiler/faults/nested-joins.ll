@sink = addrspace(1) global i32 0

define i32 @f(i32 %lane) {
entry:
  %one = insertelement <2 x i32> poison, i32 %lane, i32 0
  %both = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  %pair = add <2 x i32> %both, <i32 100, i32 200>
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %outer, label %first
outer:
  %bit = and i32 %lane, 2
  %clear = icmp eq i32 %bit, 0
  br i1 %clear, label %inner, label %second
inner:
  store volatile i32 1, ptr addrspace(1) @sink
  %triple = mul i32 %lane, 3
  br label %inner.join
second:
  %high = extractelement <2 x i32> %pair, i32 1
  br label %inner.join
inner.join:
  %inside = phi i32 [%triple, %inner], [%high, %second]
  br label %join
first:
  %low = extractelement <2 x i32> %pair, i32 0
  br label %join
join:
  %r = phi i32 [%inside, %inner.join], [%low, %first]
  ret i32 %r
}
