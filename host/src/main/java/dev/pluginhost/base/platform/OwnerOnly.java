package dev.pluginhost.base.platform;

import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.AclEntry;
import java.nio.file.attribute.AclEntryFlag;
import java.nio.file.attribute.AclEntryPermission;
import java.nio.file.attribute.AclEntryType;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates files and folders that only this user can open: by mode, or on Windows by ACL. */
final class OwnerOnly {
  private static final boolean POSIX =
      FileSystems.getDefault().supportedFileAttributeViews().contains("posix");

  /** Kept, since in a domain the look-up may ask its controller. */
  private static @Nullable UserPrincipal user;

  private OwnerOnly() {}

  static void createFile(Path file) throws IOException {
    if (POSIX) {
      Files.createFile(file, mode("rw-------"));
    } else {
      Acl acl = new Acl(entry());
      acl.impose(Files.createFile(file, acl));
    }
  }

  /** What others create in the folder, such as the log, is as private. */
  static void createDirectories(Path folder) throws IOException {
    if (POSIX) {
      Files.createDirectories(folder, mode("rwx------"));
    } else {
      Acl acl = new Acl(entry(AclEntryFlag.FILE_INHERIT, AclEntryFlag.DIRECTORY_INHERIT));
      acl.impose(Files.createDirectories(folder, acl));
    }
  }

  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  private static List<AclEntry> entry(AclEntryFlag... flags) throws IOException {
    return List.of(
        AclEntry.newBuilder()
            .setType(AclEntryType.ALLOW)
            .setPrincipal(user())
            .setPermissions(AclEntryPermission.values())
            .setFlags(flags)
            .build());
  }

  /** Not the file's owner, which in an elevated process is the group of administrators. */
  private static synchronized UserPrincipal user() throws IOException {
    if (user == null) {
      String name = ProcessHandle.current().info().user().orElse(System.getProperty("user.name"));
      user = FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(name);
    }
    return user;
  }

  private record Acl(List<AclEntry> value) implements FileAttribute<List<AclEntry>> {
    @Override
    public String name() {
      return "acl:acl";
    }

    /** At creation Windows may add what the parent hands down. FAT has no lists at all. */
    void impose(Path created) throws IOException {
      try {
        Files.setAttribute(created, name(), value);
      } catch (IOException e) {
        if (Files.getFileStore(created).supportsFileAttributeView("acl")) {
          throw e;
        }
      }
    }
  }
}
