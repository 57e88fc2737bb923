package com.oracle.svm.hosted.code;

import com.oracle.svm.core.feature.InternalFeature;
import com.oracle.svm.core.graal.meta.RuntimeConfiguration;
import com.oracle.svm.hosted.FeatureHandler;
import com.oracle.svm.hosted.HostedConfiguration;
import com.oracle.svm.hosted.meta.HostedMethod;
import com.oracle.svm.hosted.meta.HostedUniverse;
import java.util.Comparator;
import jdk.graal.compiler.debug.DebugContext;
import jdk.graal.compiler.nodes.spi.RecordedProfile;
import org.graalvm.nativeimage.ImageSingletons;

/** Replaces the feature that orders methods by name. This one puts the busiest first, and brings the {@link HotInliner}. */
public final class CodeLayoutOptimizationFeature implements InternalFeature {
    @Override
    public void afterRegistration(AfterRegistrationAccess access) {
        HostedConfiguration.setInstanceIfEmpty(new HostedConfiguration() {
            @Override
            public CompileQueue createCompileQueue(
                    DebugContext debug,
                    FeatureHandler features,
                    HostedUniverse universe,
                    RuntimeConfiguration runtime,
                    boolean deoptimizeAll) {
                return new HotInliner(debug, features, universe, runtime);
            }
        });
        ImageSingletons.add(
                CodeSectionLayouter.class,
                code -> code.keySet().stream()
                        .sorted(Comparator.comparingInt(CodeLayoutOptimizationFeature::heat)
                                .reversed())
                        .toList());
    }

    /** Coarse, so that the methods of a class, which come in a row, mostly stay together. */
    private static int heat(HostedMethod method) {
        RecordedProfile profile = RecordedProfile.of(method.wrapped);
        return profile == null ? -1 : (int) Math.log10(profile.work()) / 2;
    }
}
