package jdk.graal.compiler.nodes.spi;

import jdk.vm.ci.meta.ProfilingInfo;
import jdk.vm.ci.meta.ResolvedJavaMethod;

/** Replaces the class from which the compiler has its profiles, and which in an image's builder gives none. */
public final class ResolvedJavaMethodProfileProvider implements ProfileProvider {
    @Override
    public ProfilingInfo getProfilingInfo(ResolvedJavaMethod method) {
        return RecordedProfile.of(method);
    }

    @Override
    public ProfilingInfo getProfilingInfo(ResolvedJavaMethod method, boolean includeNormal, boolean includeOsr) {
        return RecordedProfile.of(method);
    }
}
