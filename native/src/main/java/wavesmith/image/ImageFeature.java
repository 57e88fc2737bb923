package wavesmith.image;

import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import org.graalvm.nativeimage.hosted.Feature;
import org.graalvm.nativeimage.hosted.RuntimeReflection;
import picocli.CommandLine;

/** Runs in the image builder, and keeps the fields and methods that picocli finds by their annotations. */
public final class ImageFeature implements Feature {
    @Override
    public void beforeAnalysis(BeforeAnalysisAccess access) {
        access.registerSubtypeReachabilityHandler((_, type) -> keepOptions(type), Object.class);
    }

    private static void keepOptions(Class<?> type) {
        if (!type.getName().startsWith("wavesmith.cli.")) {
            return;
        }
        Arrays.stream(type.getDeclaredFields())
                .filter(ImageFeature::isForPicocli)
                .forEach(RuntimeReflection::register);
        Arrays.stream(type.getDeclaredMethods())
                .filter(ImageFeature::isForPicocli)
                .forEach(RuntimeReflection::register);
    }

    private static boolean isForPicocli(AnnotatedElement member) {
        return Arrays.stream(member.getAnnotations())
                .anyMatch(annotation -> annotation.annotationType().getEnclosingClass() == CommandLine.class);
    }
}
