CREATE TABLE `case_results` (
	`evaluation_id` text NOT NULL,
	`change` text NOT NULL,
	`candidate` text NOT NULL,
	`entry` text NOT NULL,
	PRIMARY KEY(`evaluation_id`, `change`, `candidate`),
	FOREIGN KEY (`evaluation_id`) REFERENCES `evaluations`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `evaluations` (
	`id` text PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`entry` text NOT NULL
);
--> statement-breakpoint
DROP INDEX `reviews_over_time`;--> statement-breakpoint
ALTER TABLE `reviews` ADD `evaluation` integer DEFAULT false NOT NULL;--> statement-breakpoint
CREATE INDEX `reviews_over_time` ON `reviews` (`started_at`,`demo`,`evaluation`,`repository_id`,`status`,`total_tokens`,`cost_total`);