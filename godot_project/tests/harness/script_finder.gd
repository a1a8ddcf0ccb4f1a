extends RefCounted
## Lists scripts as the editor sees them.


## The paths beneath [param folder] that end in [param suffix], in name order.
static func find(folder: String, suffix: String) -> PackedStringArray:
	var paths: PackedStringArray = []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(suffix):
			paths.append(folder.path_join(file))
	for child in DirAccess.get_directories_at(folder):
		if not FileAccess.file_exists(folder.path_join(child).path_join(".gdignore")):
			paths.append_array(find(folder.path_join(child), suffix))
	return paths


## The value of `--NAME=VALUE` among the arguments after `--`.
static func option(name: String, default: String) -> String:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % name):
			return argument.substr(name.length() + 3)
	return default
